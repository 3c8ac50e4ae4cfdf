"""What is never copied, and how small the copies are kept. docs/restore.md states each."""

from fnmatch import fnmatchcase

from recovery import clock

LARGEST_FILE = 10_000_000
MOST_FILES = 2000
# New content in one point, which bounds the time that a hook spends compressing.
MOST_NEW_BYTES = 30_000_000
LARGEST_STORE = 200_000_000
MOST_POINTS = 300
KEPT_DAYS = 14
KEPT_SECONDS = KEPT_DAYS * clock.DAY
HOOK_SECONDS = 2

SECRET_NAMES = (
    *(".env*", "*.env", "*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore"),
    *("id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "*.kdbx", "*.ovpn", "*.keytab"),
    *(".npmrc", ".yarnrc.yml", ".pypirc", ".netrc", "_netrc", ".pgpass", ".my.cnf", ".htpasswd"),
    *("*.tfvars", "*.tfvars.json", "*.tfstate*", ".dev.vars", ".vault-token", "*kubeconfig*"),
    *("credentials*", ".credentials*", ".git-credentials", "secret.*", "secrets.*", "*.secret"),
    *("client_secret*", "service*account*.json", ".dockercfg", "auth.json", "*.local.json"),
)
SECRET_FOLDERS = (
    ".ssh",
    ".aws",
    ".gnupg",
    ".kube",
    ".docker",
    ".secrets",
    "secrets",
    "credentials",
)

# Why a file has no copy, to follow "it".
IS_SECRET = "has a name that marks it as holding secrets"
IS_IGNORED = "is ignored by git"
WAS_IGNORED = "may have been there at that point, ignored by git"
IS_LARGE = f"is over {LARGEST_FILE // 1_000_000} MB"
IS_SURPLUS = "did not fit in the point, with so much else uncommitted"
IS_UNREADABLE = "cannot be read, or is no regular file"
IS_NESTED = "is in a repository that is no submodule"
IS_DAMAGED = "has a copy that is damaged or gone"
IS_NOT_FETCHED = "was committed then, and this partial clone does not have that version"
IS_ERASED = "held text that was erased by recover forget"
IS_FILTERED = "was committed then, through a filter that recover does not run (use git restore)"


def has_secret_name(path: str) -> bool:
    *folders, name = path.lower().split("/")
    in_folder = any(folder in SECRET_FOLDERS or folder.startswith(".env") for folder in folders)
    return in_folder or any(fnmatchcase(name, pattern) for pattern in SECRET_NAMES)
