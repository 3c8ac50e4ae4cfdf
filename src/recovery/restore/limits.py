"""What is never copied, and how small the copies are kept. docs/restore.md states each."""

from recovery import clock

LARGEST_FILE = 10_000_000
MOST_FILES = 2000
LARGEST_STORE = 200_000_000
MOST_POINTS = 1000
KEPT_DAYS = 14
KEPT_SECONDS = KEPT_DAYS * clock.DAY
# An untracked file of this size that no agent wrote is taken for data, and not for source.
SMALLEST_DATA = 100_000
# The share of the store that may be full for a file to be copied. The rest is for the lists.
ROOM_FOR_WORK, ROOM_FOR_OTHER_SOURCE, ROOM_FOR_DATA = 0.95, 0.8, 0.5

SECRET_NAMES = (
    *(".npmrc", ".yarnrc.yml", ".pypirc", ".netrc", "_netrc", ".pgpass"),
    *(".my.cnf", ".htpasswd", ".dev.vars", ".vault-token", ".git-credentials", ".dockercfg"),
)
SECRET_ENDINGS = (
    *(".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx"),
    *(".ovpn", ".keytab", ".tfvars", ".tfvars.json", ".tfstate", ".secret"),
    *(".local.json", ".kubeconfig"),
)
SECRET_FOLDERS = (".ssh", ".aws", ".gnupg", ".kube")
# These mark no secret in source code, such as `credentials.py`, nor in an example.
SECRET_STARTS = (
    *(".env", "credentials", ".credentials", "secret.", "secrets.", "client_secret"),
    *("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"),
)
SECRET_PARTS = ("kubeconfig", ".tfstate", "service-account", "service_account", "serviceaccount")
SECRET_DATA_FOLDERS = ("secrets", ".secrets", "credentials", ".env", ".envs")
_SOURCE_ENDINGS = (
    *(".py", ".pyi", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".svelte", ".astro"),
    *(".go", ".rs", ".c", ".h", ".cc", ".cpp", ".hpp", ".cs", ".fs", ".java", ".kt", ".scala"),
    *(".swift", ".m", ".mm", ".dart", ".rb", ".php", ".ex", ".exs", ".erl", ".hs", ".ml", ".clj"),
    *(".lua", ".pl", ".r", ".jl", ".zig", ".sql", ".tf", ".proto", ".graphql", ".ipynb"),
    *(".html", ".css", ".scss", ".erb", ".md", ".mdx", ".rst", ".svg"),
    *(".example", ".sample", ".template", ".dist"),
)
_BACKUP_ENDINGS = ("~", ".bak", ".backup", ".old", ".orig", ".save", ".tmp", ".swp")

# Why a file has no copy, to follow "it".
IS_SECRET = "has a name that marks it as holding secrets"
IS_IGNORED = "is ignored by git"
WAS_IGNORED = "may have been there at that point, ignored by git"
IS_LARGE = f"is over {LARGEST_FILE // 1_000_000} MB"
IS_SURPLUS = "did not fit, with so much else uncommitted"
IS_LATE = "could not be copied in the time that a hook has"
IS_MADE_BY_A_TOOL = "is a tool's cache or download"
IS_UNREADABLE = "cannot be read, or is no regular file"
IS_A_REPOSITORY = "was a repository, and commits are not copied"
IS_UNLISTED = "is not among the files that this point lists"
IS_PRUNED = "was dropped to make room"
IS_DAMAGED = "has a copy that is damaged or gone"
IS_NOT_FETCHED = "was committed then, and this partial clone does not have that version"
IS_ERASED = "held text that was erased by recover forget"
IS_FILTERED = "was committed then, through a filter that recover does not run (use git restore)"


def has_secret_name(path: str) -> bool:
    *folders, name = path.lower().split("/")
    for ending in _BACKUP_ENDINGS:
        name = name.removesuffix(ending)
    if name in SECRET_NAMES or name.endswith(SECRET_ENDINGS):
        return True
    if any(folder in SECRET_FOLDERS for folder in folders):
        return True
    folder = folders[-1] if folders else "."
    if name == "auth.json":  # A tool's login lies at the top, or in the tool's own folder.
        return folder.startswith(".")
    if (folder, name) == (".docker", "config.json"):
        return True
    if name.endswith(_SOURCE_ENDINGS):
        return False
    is_marked = name.startswith(SECRET_STARTS) or any(part in name for part in SECRET_PARTS)
    return is_marked or not set(folders).isdisjoint(SECRET_DATA_FOLDERS)
