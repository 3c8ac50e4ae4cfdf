import pytest

from recovery.decoding import Undecodable, decode

TEXT = "# Tasks\n- [ ] Починить оплату за £5, 支付\n"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_reads_right_with_or_without_a_mark(encoding, mark):
    """`json.detect_encoding` is undocumented, so this pins what it does."""
    assert decode((mark + TEXT.replace("\n", "\r\n")).encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("£5", "cp1252"), ("Оплата", "cp1251"), ("Płatność", "cp1250"), ("支付失败", "gbk")],
)
def test_code_page_is_refused_with_its_line_and_the_way_out(title, encoding):
    with pytest.raises(Undecodable, match=r"line 2 is not UTF-8 or UTF-16.*save it as UTF-8"):
        decode(f"# Tasks\n- [ ] {title}\n".encode(encoding))
