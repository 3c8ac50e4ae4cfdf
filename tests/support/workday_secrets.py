"""Made-up secrets in the prompts, logs and commands of a developer's working day, and harmless
lines that resemble them. Model-written without sight of the redactor's rules."""

import base64
import json
import random
import string
from urllib.parse import quote

ALNUM = string.ascii_letters + string.digits
URLSAFE = ALNUM + "-_"
UPPER = string.ascii_uppercase + string.digits
HEX = "0123456789abcdef"
WORDS = [
    "autumn", "badger", "biscuit", "canyon", "copper", "dragon", "falcon", "garden", "harbor",
    "juniper", "lantern", "mango", "monkey", "otter", "pepper", "phoenix", "pickle", "rocket",
    "summer", "thunder", "tiger", "velvet", "walnut", "winter",
]  # fmt: skip

# Each template has one slot: "§" and a letter that names a kind of value in _value.
# fmt: off
TEMPLATES = {
    "env_and_shell": [
        "DB_PASSWORD=§p", "MAIL_USERNAME=noreply\nMAIL_PASSWORD=§p\nMAIL_PORT=587",
        'export STRIPE_WEBHOOK_SECRET="§t"', 'docker run -e "MSSQL_SA_PASSWORD=§p" mssql',
        "PGPASSWORD='§q' psql -h db -U app", '$env:AZURE_CLIENT_SECRET = "§t"', "APP_KEY=base64:§b",
        "set SMTP_PASS=§p", "heroku config:set JWT_SECRET=§b", "os.environ['KAGGLE_KEY'] = '§h'",
        "ENV MYSQL_ROOT_PASSWORD §p", ': "${ADMIN_PASSWORD:=§p}"', "export TF_VAR_db_pw='§q'",
        "setx WEATHER_API_KEY §h", "AWS_SECRET_ACCESS_KEY=§a", "set -gx VAULT_TOKEN §t",
        "BORG_PASSPHRASE='§w'", "%env WANDB_API_KEY=§h", "SECRET_KEY_BASE=§h", "OTA_PASS ?= §p",
    ],
    "yaml_and_json": [
        "production:\n  adapter: postgresql\n  password: §p\n  pool: 5", "clientSecret: >-\n  §t",
        "environment:\n  - RABBITMQ_DEFAULT_PASS=§p", "{'host': 'dw1', 'user': 'etl', 'pwd': '§q'}",
        '- name: DB_PASSWORD\n  value: "§q"', '{"ParameterKey":"DBPassword","ParameterValue":"§p"}',
        "kind: Secret\ndata:\n  password: §e", '{"auths":{"registry.example.com":{"auth":"§B"}}}',
        "ansible_become_pass: '§q'", '"body": "{\\"login\\":\\"ops\\",\\"passwd\\":\\"§p\\"}"',
        'access-points:\n  "Office":\n    password: "§w"', '{"username":"ana","password":"§q"}',
        '{"Jwt": {"Issuer": "shop", "SigningKey": "§t"}}', 'api:\n  encryption:\n    key: "§b"',
        '{"key": "api_token", "value": "§t", "enabled": true}', '"env": {"SEARCH_APIKEY": "§h"}',
        '{"token_type":"bearer","refresh_token":"§t"}',
        "users:\n- name: admin\n  user:\n    token: §j",
    ],
    "config_files": [
        "spring.datasource.password=§p", '<user username="tomcat" password="§p" roles="manager"/>',
        "[client]\nuser = backup\npassword = §p", 'variable "db_password" {\n  default = "§q"\n}',
        "<server><id>nexus</id><password>§p</password></server>", 'CONFIG_ESP_WIFI_PASSWORD="§q"',
        '<add key="SmtpPassword" value="§p" />', "$ cat ~/.pgpass\ndb.internal:5432:shop:app:§p",
        "<key>APISecret</key>\n<string>§t</string>", "machine git.example.com login ci password §p",
        '<string name="maps_api_key">§t</string>', "<Password>\n  <Value>§p</Value>\n</Password>",
        "username admin privilege 15 secret 0 §p", 'Environment="GRAFANA_ADMIN_PASSWORD=§p"',
        "signingConfigs { release { storePassword '§q' } }", "[Interface]\nPrivateKey = §b",
        "//registry.example.com/:_authToken=§g", 'network={\n  ssid="Lab"\n  psk="§w"\n}',
        "port 6379\nrequirepass §p", 'master_password     = "§q"', '"DefaultPassword"="§p"',
        "bindpw §p",
    ],
    "code_assignments": [
        "const apiKey = '§t';", 'con <- dbConnect(drv, user = "ana", password = "§q")',
        'private static final String DB_PASS = "§q";', 'static let consumerSecret: String = "§t"',
        "SECRET_KEY = 'django-insecure-§t'", "const secret = process.env.JWT_SECRET || '§p';",
        'app.config["JWT_SECRET_KEY"] = "§w"', 'df.write.option("password", "§q").save()',
        '#define WIFI_PASSWORD "§q"', 'pw = os.getenv("DB_PASSWORD", "§q")', 'clientSecret := "§t"',
        'const char* mqtt_pass = "§q";', 'if (password === "§q") showAdmin();', 'senha = "§q"',
        'char authToken[] = "§t";', 'Const strPwd As String = "§q"', "define('DB_PASSWORD', '§q');",
        'let api_token: &str = "§t";', 'NSString *appSecret = @"§h";', 'final dbPassword = "§q";',
        "$mail->Password = '§q';", ":secret_access_key => '§a',", 'local api_key = "§t"',
    ],
    "call_arguments": [
        'mysqli_connect("localhost", "root", "§q", "shop");', 'smtp.login("me@example.com", "§q")',
        'DriverManager.getConnection(url, "scott", "§q");', "pika.PlainCredentials('worker', '§q')",
        'requests.get(url, auth=("admin", "§q"))', "await page.getByLabel('Password').fill('§q');",
        "HTTPBasicAuth('jira-bot', '§t')", 'new NetworkCredential("svc_scan", "§q", "CORP");',
        'WiFi.begin("HomeNet", "§w");', 'signInWithEmailAndPassword(auth, "li@example.com", "§q")',
        "ConvertTo-SecureString '§q' -AsPlainText -Force", 'client.username_pw_set("sensor", "§q")',
        'ks.load(stream, "§q".toCharArray());', 'conn.simple_bind_s("cn=admin,dc=corp", "§q")',
        "jwt.sign({ id: user.id }, '§q')", "CREATE USER 'app'@'%' IDENTIFIED BY '§q';",
        "new PDO($dsn, 'web', '§q');", "new Sequelize('shop', 'app', '§q', opts)", "Fernet(b'§b')",
        'req.SetBasicAuth("elastic", "§q")', "ALTER ROLE etl WITH LOGIN PASSWORD '§q';",
        'new AzureKeyCredential("§h")', 'Credentials.basic("mobile", "§q")',
        'db.auth("root", "§q")', 'ArduinoOTA.setPassword("§q");',
    ],
    "commands": [
        "mysql -h db -u root -p§p shop", "docker login -u deploy -p §p registry.example.com",
        "curl -u admin:§p https://ci.example.com/api/json", "mosquitto_sub -t '#' -u sensor -P §p",
        "sshpass -p '§q' ssh pi@raspberrypi", "keytool -list -keystore release.jks -storepass §p",
        "echo '§q' | sudo -S apt update", "security unlock-keychain -p §p login.keychain",
        'echo "deploy:§p" | chpasswd', "ipmitool -H bmc01 -U ADMIN -P §p power status",
        "net use Z: \\\\nas\\share /user:CORP\\tom §p", "ldapsearch -x -D cn=admin,dc=corp -w §p",
        "redis-cli -h cache -a §p ping", "openssl pkcs12 -in site.pfx -passin pass:§p",
        "net user svc_backup §p /add", "nmcli dev wifi connect Office password '§q'",
        'sqlcmd -S sql01 -U sa -P "§q"', "az login --service-principal -u $APP -p §t",
        "sqlplus hr/§p@orcl", "kubectl create secret generic db --from-literal=password=§p",
        "gh secret set DEPLOY_TOKEN --body §t", "cmdkey /add:fs01 /user:tom /pass:§p",
        "smbclient //nas/docs -U 'tom%§p'", "mvn sonar:sonar -Dsonar.token=§h",
        "htpasswd -b .htpasswd admin §p", "rabbitmqctl add_user celery §p",
        "ngrok config add-authtoken §t", "lftp -u web,§p ftp.example.com",
        "unzip -P §p payroll.zip",
    ],
    "urls_and_connection_strings": [
        "postgres://app:§u@db.internal:5432/shop", 'sql.Open("mysql", "app:§p@tcp(db:3306)/shop")',
        "mongodb+srv://sam:§u@cluster0.example.net/?w=majority", "AccountName=media;AccountKey=§b;",
        "CELERY_BROKER=redis://:§u@cache:6379/0", "host=db user=app password=§p sslmode=require",
        "git clone https://oauth2:§t@git.example.com/web/site.git",
        "pip install -i https://ci:§u@pypi.example.com/simple core",
        "https_proxy=http://jdoe:§u@proxy.corp:8080", "ffplay rtsp://admin:§u@192.168.1.64/stream1",
        'create_engine("mysql+pymysql://etl:§u@dw/sales")',
        "jdbc:mysql://db/crm?user=crm&password=§u&useSSL=false",
        "jdbc:oracle:thin:billing/§p@ora1:1521/PROD", "DRIVER={SQL Server};UID=report;PWD={§q}",
        "Server=sql01;User Id=sa;Password=§p;Encrypt=True",
        "https://api.example.com/v1/forecast?q=Oslo&apikey=§h",
        "https://app.example.com/cb#access_token=§t&state=1",
        "https://files.example.net/a.zip?sv=2022-11-02&sp=r&sig=§t",
    ],
    "http": [
        "Authorization: Bearer §j", "grant_type=client_credentials&client_secret=§t&scope=read",
        "Authorization: Basic §B", 'Content-Disposition: form-data; name="password"\n\n§p',
        'curl -H "Authorization: Token §h" localhost:8000/me', "<wsse:Password>§p</wsse:Password>",
        "Cookie: theme=dark; sessionid=§t", 'xhr.setRequestHeader("X-Auth-Token", "§t");',
        "X-API-Key: §g", 'proxy_set_header Authorization "Bearer §t";',
        "curl --header 'PRIVATE-TOKEN: §t' $URL", "Set-Cookie: PHPSESSID=§h; path=/; HttpOnly",
        "curl -d 'user=ana&pass=§u' localhost/login", "headers: { Authorization: `Bearer §t` }",
        "> Proxy-Authorization: Basic §B", "http :8000/orders X-Api-Token:§t",
        "Ocp-Apim-Subscription-Key: §h", '-Headers @{ "api-key" = "§h" }',
    ],
    "logs_and_traces": [
        "DEBUG connecting with user=app password=§p host=db", "Error: Invalid API key provided: §t",
        '10.0.0.7 - - "GET /export?token=§t HTTP/1.1" 401 17', "    Key Content            : §p",
        "D/OkHttp(4312): Authorization: Bearer §j", "LoginRequest(username=maria, password=§p)",
        '  File "etl.py", line 9\n    ftp.login("feed", "§q")\nEOFError', "-DB_PASS=§p\n+DB_PASS=",
        "fatal: unable to access 'https://ci:§u@git.example.com/a.git/'", "Unseal Key 1: §b",
        "[Note] A temporary password is generated for root@localhost: §p",
        "Using generated security password: §g", "I (812) wifi: connecting to SSID:Lab password:§p",
        'AT+CWJAP="Workshop","§p"\nWIFI CONNECTED', "E   assert login(password='§q')",
        'Parameters: {"email"=>"jo@example.com", "password"=>"§q"}',
        "+ curl -sf --user deploy:§p https://repo.example.com",
        "send: b'GET / HTTP/1.1\\r\\nX-Api-Key: §t\\r\\n\\r\\n'",
        "#0 db.php(7): mysqli->__construct('localhost', 'wp', '§p')",
        "Jupyter is running at http://localhost:8888/?token=§h",
    ],
    "prose": [
        "the password is §p, can you try again?", "Your temporary password for the VPN is:\n\n§p",
        "Use my API key §t for the import.", "log in as admin with password §p and check the page",
        "here's the token: §t", "| Host | User | Password |\n|---|---|---|\n| nas | tom | §p |",
        "I changed the root password to §p but ssh still fails", "Username: jlee\nPassword: §p",
        "staging creds: qa@example.com / §p", "§t is my access token, why do I get a 401?",
        "wifi pw: §p", "my sudo password's §p if you need it", "mi contraseña es §p y no funciona",
        'The passphrase for the key is "§w".', "ssh in as pi, password §p", "# old password was §p",
        "**Client secret:** `§t`", "Das Passwort lautet §p", "数据库密码：§p",
    ],
}

# Prefix (joined at "|"), alphabet and length. The shape alone marks these as credentials.
VENDORS = [
    ("gh|p_", ALNUM, 36), ("gh|o_", ALNUM, 36), ("gh|s_", ALNUM, 36), ("gl|pat-", URLSAFE, 20),
    ("github|_pat_11{a:.20}_", ALNUM, 59), ("sk-|ant-api03-", URLSAFE, 95), ("h|f_", ALNUM, 34),
    ("sk-|proj-", URLSAFE, 120), ("sk_|live_", ALNUM, 99), ("rk_|live_", ALNUM, 24),
    ("wh|sec_", ALNUM, 32), ("xo|xb-{n}-{n}1-", ALNUM, 24), ("AI|zaSy", URLSAFE, 33),
    ("ya|29.a0", URLSAFE, 140), ("GOC|SPX-", URLSAFE, 28), ("S|G.{a:.22}.", URLSAFE, 43),
    ("np|m_", ALNUM, 36), ("py|pi-AgEIcHlwaS5vcmc", URLSAFE, 150), ("do|p_v1_", HEX, 64),
    ("da|pi", HEX, 32), ("shp|at_", HEX, 32), ("hv|s.", URLSAFE, 90), ("gs|k_", ALNUM, 52),
    ("dckr|_pat_", URLSAFE, 27), ("lin|_api_", ALNUM, 40), ("{n:.10}:A|A", URLSAFE, 33),
    ("ATA|TT3xFfGF0", URLSAFE, 180), ("AGE-SECRET|-KEY-1", UPPER, 58), ("sb|p_", HEX, 40),
    ("https://hooks.sl|ack.com/services/T0{n:.8}/B0{n:.8}/", ALNUM, 24),
]
CARRIERS = ["§", "try again with §", "why is § rejected?", 'Client("§")', "$ pbpaste\n§\n$"]

# Label, bytes of key, line separator and surrounding text. The secret is the whole body.
KEY_BLOCKS = [
    ("RSA PRIVATE", 1190, "\n", "§"), ("OPENSSH PRIVATE", 399, "\n", "$ cat id_ed25519\n§\n$"),
    ("EC PRIVATE", 121, "\r\n", "this will not load:\r\n§"), ("PRIVATE", 138, " ", "SIGNER=§"),
    ("PRIVATE", 1217, "\\n", '{"type": "service_account", "private_key": "§\\n"}'),
    ("RSA PRIVATE", 1190, "\n    ", "tls:\n  key: |\n    §"),
    ("EC PRIVATE", 121, '\\n"\n"', 'const char pem[] =\n"§\\n";'),
    ("PRIVATE", 138, "\n+", "+++ b/AuthKey.p8\n@@ -0,0 +1,5 @@\n+§"),
]

LOOK_ALIKES = [
    "password: str", "const [password, setPassword] = useState('');", "token: Optional[str] = None",
    "password = models.CharField(max_length=128)", "storePassword keystoreProps['storePassword']",
    "privateKey: Ed25519PrivateKey", 'val token = prefs.getString("token", null)',
    "apiKey?: string;", "password: {{ .Values.db.password | quote }}", "def login(user, password):",
    "pub secret: SecretString,", "field :password, :string, virtual: true", "token :: Parser Token",
    "private String password;", "credentials = DefaultAzureCredential()", "[SecureString]$Password",
    "fn next_token(&mut self) -> Token<'a>", "secret_number = random.randint(1, 100)",
    "let accessToken: String?", "<password>${env.NEXUS_PASS}</password>", "my $pass = shift @ARGV;",
    "char password[MAX_PASS_LEN];", "public string Password { get; set; }", "withCredentials: true",
    "uint8_t aes_key[32];", "password = random_password.db.result", "password = getpass.getpass()",
    'Password string `json:"password"`', "POSTGRES_PASSWORD_FILE=/run/secrets/pg",
    "func Verify(token string) error", "credentials: AwsCredentialIdentity;", "secret: Uint8Array",
    "fun setPassword(value: CharArray)", 'password := r.FormValue("password")', "password: String!",
    "max_tokens=4096", "key = hashlib.sha256(data).digest()", 'password = request.form["password"]',
    "CancellationToken token = default", 'password: <%= ENV["DB_PASSWORD"] %>', "pwd = os.getcwd()",
    "password VARCHAR(255) NOT NULL,", "token_url: https://example.com/oauth/token",
    "string refresh_token = 2;", "ssl_certificate_key /etc/ssl/site.key;", "$cred = Get-Credential",
    "late final String apiKey;", 'password: "{{ vault_db_password }}"', "std::string_view api_key,",
    "token = tokenizer.eos_token", "password_encryption = scram-sha-256", "token ??= cachedToken;",
    "attr_accessor :password_digest", "private_key_path: ~/.ssh/id_ed25519", "token = lexer.peek()",
    "type Secret = string | Buffer;", "automountServiceAccountToken: false", 'mask_token: "[MASK]"',
    "token = tokens[index + 1]", "SSH_AUTH_SOCK=/run/user/1000/keyring/ssh", "client_secret: null",
    "self.password = password", "fastcgi_pass unix:/run/php-fpm.sock;", "if (!token) return null;",
    "token_type: Bearer", 'token = os.environ["GITHUB_TOKEN"]', "this.token = response.data.token;",
    "Password: ********", "token: ${{ secrets.GITHUB_TOKEN }}", 'secret := os.Getenv("JWT_SECRET")',
    "secret = secrets.token_hex(32)", 'secret_id = "prod/orders/database"', "OPENAI_API_KEY=sk-...",
    "api_key = settings.API_KEY", "token_expiry: 2025-03-01T12:00:00Z", '"password"=>"[FILTERED]"',
    "const token = await getToken();", 'headers["Authorization"] = f"Bearer {token}"',
    "API_TOKEN=op://dev/api/credential", "Access-Control-Allow-Headers: Authorization",
    "$password = $_POST['password'];", 'WWW-Authenticate: Basic realm="Restricted"', 'password: ""',
    "if password != confirm_password:", "Authorization: Basic base64(user:password)", "passes = 12",
    'token = strtok(NULL, ",");', "Authorization: `Bearer ${accessToken}`,", "password:  16 bytes",
    'apiKey: "__API_KEY__"', 'f"mysql://{user}:{password}@{host}/{db}"', "password: $(sqlPassword)",
    "password: z.string().min(8),", "postgres://${DB_USER}:${DB_PASS}@db/app", "token=[REDACTED]",
    "existingSecret: redis-credentials", "Access-Control-Allow-Credentials: true", "secretKeyRef:",
    "secret = base64.b64decode(raw)", "https://example.com/docs/auth#api-keys", "secrets: inherit",
    'tokenizer = "bert-base-uncased"', "git@github.com:acme/token-service.git", "key_mgmt=WPA-PSK",
    "apiKey: process.env.API_KEY,", '"Authorization", "Bearer \\(token)"', "API_KEY=<your-api-key>",
    'key <- Sys.getenv("API_KEY")', "mongodb://<user>:<password>@<host>/", "TOKEN=xxxxxxxxxxxxxxxx",
    "password = var.db_password", "ssh://deploy@build.example.com:2222", "Trusted_Connection=True;",
    "passwd: files systemd", "kubectl get secret db-credentials -o yaml", "Password=#{DbPassword};",
    "apiKey = BuildConfig.MAPS_KEY", "docker run -p 5432:5432 postgres:16", "X-API-Key: {{apiKey}}",
    "password = passwordField.text", "ansible-playbook site.yml --ask-vault-pass", "auth: kerberos",
    'pad_token = "<|endoftext|>"', "net use Z: \\\\nas\\share /user:tom *", "gh auth token | wc -c",
    "TOKEN_STORAGE_KEY = 'auth_token'", "keytool -list -storepass:env STORE_PASS", "SECRET_KEY=",
    '"prompt_tokens": 18234412,', "git checkout -b fix/password-reset-500", "OLDPWD=/var/www/html",
    "credentials: 'same-origin',", "docker login -u ci --password-stdin", "PASSWORD_MIN_LENGTH=12",
    "password: !secret wifi_password", "gh secret set NPM_TOKEN < token.txt", "PASS_MAX_DAYS 99999",
    "password = password.strip()", "net user administrator /active:no", "PasswordAuthentication no",
    "local secret = ngx.var.secret", "az keyvault secret show -n SqlPassword", '"%s:%s@tcp(%s)/%s"',
    "pass_rate = passed / total", "docker build --secret id=npmrc,src=.npmrc .", "bypass=localhost",
    "DB_PASSWORD=${DB_PASSWORD}", "--password TEXT  Password for the account", "id-token: write",
    "PASSWORD=$(cat /run/secrets/db)", "ffmpeg -i in.mov -pass 1 -f null -", "key: node-modules-v3",
    "password = (sensitive value)", "jwt.sign(payload, secret, { expiresIn: '12h' })",
    "GIT_ASKPASS=/usr/bin/ksshaskpass", "DriverManager.getConnection(url, user, pw);",
    "secret: ${ssm:/prod/app/secret}", "new NetworkCredential(userName, securePwd);",
    "proxy_pass http://backend:8080;", 'jwt.decode(token, key, algorithms=["HS256"])',
    "#define KEY_VOLUMEUP 0x00000073", "ConvertTo-SecureString $plain -AsPlainText",
    "set PASSWORD=%DB_PASSWORD%", 'dbutils.secrets.get("prod-scope", "jdbc-password")',
    'api_key = "YOUR_API_KEY_HERE"', 'keyring.get_password("backup", "operator")',
    ': "${API_TOKEN:?must be set}"', "mysqli_connect($host, $user, $pass, $db);", "keyAlias=upload",
    "password = (known after apply)", "router.post('/forgot-password', handler)", "unset API_TOKEN",
    "AWS_SECRET_ACCESS_KEY=<secret>", "UPDATE users SET password = $1 WHERE id = $2",
    'secret_key = "<replace me>"', "ALTER USER app PASSWORD :'new_password';", "sudo passwd deploy",
    "secretName: ingress-tls-2024", 'localStorage.removeItem("access_token")', "cat /etc/passwd",
    "imagePullSecrets: [regcred]", '<input type="password" name="password">', "/reset?token=:token",
    'API_KEY_HEADER = "X-API-Key"', '<string name="password">Password</string>',
    "TOKEN_TTL_SECONDS=31536000", 'SecureField("Password", text: $password)', "sqlplus / as sysdba",
    "password_hasher: argon2id", '"forgotPassword": "Forgot your password?"', "has_secure_password",
    "password required pam_unix.so", "cy.get('#password').type(userPassword)", "db.auth(user, pwd)",
    "credential.helper=osxkeychain", '<PasswordBox x:Name="LoginPassword" />',
    "persist-credentials: false", "'password' => 'required|min:8|confirmed',",
    'AUTH_USER_MODEL = "users.User"', "RESET_PASSWORD = 'auth/RESET_PASSWORD'",
    "passwordEnv: REGISTRY_PASSWORD", "using Azure.Security.KeyVault.Secrets;",
    "PWD=/home/dev/projects/shop", "tests/test_auth.py::test_bad_password PASSED",
    "partition_key: customer_id", "import javax.crypto.spec.SecretKeySpec;",
    "grant_type=refresh_token", "requests.get(url, auth=(user, token))", "redis://localhost:6379/0",
    "CONFIG_MBEDTLS_PSK_MODES=y", 'log.debug("password length: {}", len)', "psql -U app -p 5433 -W",
    "#define PASSWORD_LEN 64", "FAILED test_login.py::test_token - KeyError",
    "Authorization: Bearer <token>", "import { verifyToken } from './auth';",
    "TOKENIZERS_PARALLELISM=false", "test_main.c:42:test_key_debounce:PASS", "PASS: test-strtok.sh",
    "Authorization: Bearer $TOKEN", "Pass 1: Checking inodes, blocks, and sizes",
    "Cookie: theme=dark; lang=en-GB", "NoCredentialsError: Unable to locate credentials",
    "Vary: Cookie, Authorization", 'password authentication failed for user "app"',
    "mkdir -p secrets/staging", "Permission denied (publickey,password).", "rails credentials:edit",
    "Set-Cookie: session=; Max-Age=0", "Enter passphrase (empty for no passphrase):",
    "POST /api/v1/password/reset 204", "passwd: password updated successfully",
    "HTTP/1.1 401 Unauthorized", 'error: secret "registry-auth" not found',
    "amqp://app:***@broker:5672", "BadCredentialsException: Bad credentials",
    'url += "&api_key=" + apiKey;', "at TokenService.refresh(TokenService.java:88)",
    "https://example.com:8443/@maria", "Failed password for root from 10.0.0.8",
    "/search?q=forgot+password", "Keystore was tampered with, or password was incorrect",
    "mysql -u root -p shop_production", "AADSTS7000215: Invalid client secret provided.",
    'mysql -u"$DB_USER" -p"$DB_PASS"', "req.SetBasicAuth(cfg.User, cfg.Pass)", "token: expired",
    "ssh -p 2222 admin@bastion", "Password last set 3/14/2025 9:12:04 AM",
    "openssl rand -base64 32", "password: ['', Validators.required],", "aws ecr get-login-password",
    'curl -u "$USER:$TOKEN" $URL', "ORA-01017: invalid username/password",
    "docker run -u 1000:1000 app", "error: expected ';' before '}' token",
    "sshpass -f ~/.pw ssh pi@lab", "STATUS_PASSWORD_EXPIRED (0xC0000071)",
    'redis-cli -a "$REDIS_PASSWORD"', "bcrypt.compare(password, user.hash)", "tokenizers==0.19.1",
    "ssh-keygen -t ed25519 -C laptop", "androidx.credentials:credentials:1.3.0",
    "openssl rsa -passin env:KEY_PASS", "Setting up passwd (1:4.13+dfsg1-1) ...",
    "vault kv get secret/payments/api", "commit 7be41c09d2a85f3e6b1074cd9a3f52e8b60d17a4",
    "sqlcmd -S sql01 -E -i users.sql", "X-Request-Id: 6f1d2b7e-93ac-4e05-b8d1-27c4a90e5f36",
    'read -rsp "Password: " pass', "md5: 0c7e59a1d3b846f2ae91c5073d6b28f4",
    'grep -rn "password=" src/', "gpg: key 4B7E19C2D08A63F5: public key imported",
    "htpasswd -c .htpasswd webadmin", 'ObjectId("65f2a9c41be7d30a8c5e1f72")',
    "pass show work/registry", "Access denied (using password: YES)", 'echo "$PASS" | sudo -S true',
    "dotnet user-secrets list", "warning: unused variable 'password'", "cargo test -p token-bucket",
    "ldapsearch -x -W -D cn=admin", ".token.keyword { color: #569cd6; }", '@Value("${jwt.secret}")',
    "php artisan key:generate", "--- PASS: TestTokenRefresh (0.02s)", "WiFi.begin(ssid, password);",
    '"password": "Contraseña",', "20240311094512_add_password_digest.rb", 'v-model="form.password"',
    "useradd -u 1001 -G docker jenkins", "data:image/png;base64,iVBORw0KGgoAAAANSUhEUg",
    "usage: sync [--token TOKEN] [-v]", "order_id: 01J3ZK8V5QW7N2XH4T9RB6MCDE", 'secrecy = "0.8.0"',
    "smtp.login(sender, app_password)", "✓ rejects an expired token (14 ms)", "CVE-2024-3094",
    "Fernet(Fernet.generate_key())", "The token is refreshed automatically.", "i-0a7c3e91f5b2d4860",
    'params.put("password", password);', "Passwords are hashed with PBKDF2-SHA256.",
    'Column("password", String(128))', "Reset the password to something stronger.",
    'parser.add_argument("--api-key")', "Use Bearer authentication for all routes.",
    'printf("token: %s\\n", token);', "Passed: 148, Failed: 0, Skipped: 2", '"js-tokens": "4.0.0",',
    "CREATE USER ? IDENTIFIED BY ?;", "The API key is stored in 1Password.", "Token usage: 128,450",
    "SELECT token FROM sessions;", "fix(auth): refresh token before expiry", "ASIA_PACIFIC_REGION",
    "PRIMARY KEY (tenant_id, id)", ":param token: the OAuth2 access token", 'ETag: "5e8a1f3c-2b47"',
    "credentialsId: 'nexus-deploy'", "// TODO: move the secret to Key Vault", "cus_Q4hT8nWz2LbY6e",
    'autocomplete="current-password"', "Password: at least twelve characters",
    'android:inputType="textPassword"', "Basic authentication is deprecated.",
    "<Login token={session.token} />", "@param password the user's password",
    '"password": "Mot de passe",', "Design tokens live in theme/tokens.json.", "Неверный пароль",
    "password: 'Password is required',", "log in with your username and password",
    'msgid "Wrong password"', "ok  example.com/app/secrets 0.412s", "secret/db-credentials created",
    '"jsonwebtoken": "^9.0.2",', "FirebaseError: auth/wrong-password", "[sudo] password for maria:",
    'INVALID_TOKEN = "invalid_token"', "token.go:57: undefined: signingKey", "SecretStorage==3.3.3",
    '"password": {"type": "string"},', "hf_hub_download(repo_id, filename)", "compass: north-west",
    "PASSWORD_RE = /^(?=.*\\d).{8,}$/", "from secrets import token_urlsafe",
    '#include "arduino_secrets.h"', "SyntaxError: Unexpected token '<'", "KeyError: 'access_token'",
    "use crate::token::TokenKind;", "invalid token: signature mismatch", '"kid": "2024-06-signing"',
    "PASS src/auth/password.test.ts", "Where do I put the client secret?", "passlib[bcrypt]>=1.7.4",
    "test token::parses_utf8 ... ok", "src/auth/token.py   84   6   93%", "API key: not configured",
    "ami-04d1b8e6c27f9a350", "JsonWebTokenError: jwt malformed", "CSRF token missing or incorrect.",
    "expect(token).toBeDefined();", "dist/assets/password-Bx7kQ2mD.js", "trace_id=8d3f61b0a47c92e5",
    "assert secret not in output", "Backtrace: 0x400d1f2a:0x3ffb1f60", "errSecItemNotFound: -25300",
    "golang.org/x/oauth2 v0.21.0", "| password | string | required |", "Loaded 14 secrets in 230ms",
    "TokenExpiredError: jwt expired", "def hash_password(%{password: pw} = attrs) do",
    "sudo: a password is required", "proc checkPassword(pw: string): bool", "author: jsmith1987",
    "NOAUTH Authentication required.", "@property (copy) NSString *authToken;", "(defn token [req]",
    "PasswordNeverExpires : False", "const token: std.zig.Token = undefined;", "密码不能为空",
    "price_1PqT7aLk3Vb9XcRe", "password = input('Password: ', 's');", "ECDHE-RSA-AES256-GCM-SHA384",
    "BAD PASSWORD: it is too short", 'nvs_get_str(h, "wifi_pass", buf, &len);',
    '"next-auth": "5.0.0-beta.19"', "memset(password, 0, sizeof(password));", "token = tokens{k};",
    "pod 'KeychainAccess', '~> 4.2'", "kSecClass: kSecClassGenericPassword,",
    "MAC: 24:6f:28:b1:9c:e4", 'CODE_SIGN_IDENTITY = "Apple Development";', "My API key is missing.",
    "image: external-secrets:v0.9.20", "Set-ADAccountPassword -Identity jdoe -Reset",
    "index 3f9a2c1..b84e07d 100644", "Get-ADUser jdoe -Properties PasswordLastSet",
    "PublicKeyToken=b77a5c561934e089", "New-LocalUser kiosk -Password $securePass", "cmdkey /list",
    'secretary = "Margaret"', "SID: S-1-5-21-1840276395-2957103846-73019284-1104",
    "pod/auth-api-7d9f6c5b84-x2kqp", "HKLM\\SOFTWARE\\Microsoft\\Cryptography\\MachineGuid",
    "server.key: PEM RSA private key", 'password: "{{ env_var(\'DBT_PASSWORD\') }}"',
    "key_id: alias/orders-prod", 'df = df.drop(columns=["password", "token"])',
    "npm_config_cache=/tmp/npm-cache", "SecureStore.getItemAsync('refreshToken')",
    "The secret is base64-encoded.", "Task :app:validateSigningRelease FAILED",
    "sk-learn-pipeline-example", "tokens = nltk.word_tokenize(sentence)", "The key is idempotency.",
    "The password is case-sensitive.", "arn:aws:iam::123456789012:role/secret-reader",
    "La contraseña es obligatoria.", '"Action": "secretsmanager:GetSecretValue",',
    "Rotate the token every 90 days.", '"adminPassword": "[parameters(\'adminPassword\')]"',
    "-----BEGIN CERTIFICATE-----", "aws_secretsmanager_secret.db: Creating...",
    "-----BEGIN PUBLIC KEY-----", "deploy ALL=(ALL) NOPASSWD: /usr/bin/systemctl",
    "Make the password field wider.", "postgres:x:114:120::/var/lib/postgresql:/bin/bash",
    "Le mot de passe est invalide.", "SHA256:q3Vt8LmZk1xR7cYb0NwE5uHd2JfA9sGo4PiT6eKvXyM",
    "The password is incorrect.", '"integrity": "sha1-Zk3p9QwXr7T2mVb8LcY1eHn5uJ0="',
    "Add password visibility toggle", "-rw------- 1 dev dev 411 May 2 09:14 id_ed25519",
    "Das Passwort ist abgelaufen.", "debug1: Next authentication method: password", "UA-48213957-2",
    "I forgot my password again.", "https://www.youtube.com/watch?v=k7Rb2xQm9Ls",
    "A senha deve ter 8 caracteres.", "projects/shop/secrets/db-pass/versions/3",
    "# Never commit your API key", 'grade = "PASS" if score >= 50 else "FAIL"', "cin >> password;",
    "## Password requirements", "modified:   config/secrets.example.yml", "password_hash    object",
    "Second pass: deduplicate", 'alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"',
    "Dim strPassword As String", "The token is single-use and short-lived.",
    "05 WS-PASSWORD PIC X(20).", "Is the API key per-user or per-project?", "AT+CWJAP=<ssid>,<pwd>",
    "case class Token(value: String)", "onKeyDown={e => e.key === 'ArrowDown'}",
    "input wire [127:0] secret_key,", "|-- api_key: string (nullable = true)",
    "IERC20 public immutable token;", "TASK [Set the root password] ********",
    "%let password = &db_password;", 'System.out.print("Enter password: ");',
    "const char* pass = SECRET_PASS;", "String password = scanner.nextLine();",
    "wifi: auth mode WPA2_PSK", "@secure() param adminPassword string", "low_pass = butter(4, 0.2)",
    "secureTextEntry={!showPassword}", "Your password was changed yesterday.",
    "final password = _controller.text;", "MasterUserPassword: !Ref DBPassword",
    "pwdLastSet : 133548912000000000", 'print("Your password is", strength)',
    "MaxPasswordAge : 42.00:00:00", "Ask Priya for the staging password.",
    "runas /user:CORP\\admin powershell", "token_ids = [101, 7592, 2088, 102]",
    "KRB5KDC_ERR_PREAUTH_FAILED", 's3_key = "raw/2024/05/a.parquet"', "service password-encryption",
    "id,email,password,created_at", "key_serializer=StringSerializer", "update_password: on_create",
    "sasl.mechanism=SCRAM-SHA-512", "Token(kind=IDENTIFIER, line=12)", "/dev/cu.usbserial-A50285BI",
    'NextToken=page["NextToken"]', "except InvalidTokenError: pass", "パスワードを入力してください",
    "Digest: sha256:9c1f4e7a02bd", "\\newcommand{\\secretkey}{sk}", "while guess != secret_word:",
    "%token IDENTIFIER NUMBER", "RenderPass: ShadowCaster",
]
# fmt: on


def _chars(rng, alphabet, length):
    return "".join(rng.choices(alphabet, k=length))


def _b64(data, url=False):
    encoded = base64.urlsafe_b64encode(data).rstrip(b"=") if url else base64.b64encode(data)
    return encoded.decode()


def _password(rng, symbols):
    """A generated or human-style password, using only the symbols that its context allows."""
    if rng.random() < 0.45:
        alphabet = rng.choice([ALNUM, ALNUM + symbols * 2])
        return rng.choice(ALNUM) + _chars(rng, alphabet, rng.randint(8, 22)) + rng.choice(ALNUM)
    a, b = rng.sample(WORDS, 2)
    mark, year, n = rng.choice(symbols), rng.randint(1975, 2026), rng.randint(1, 99)
    leet = a.title().translate(str.maketrans("aeio", "4310"))
    styles = [f"{a.title()}{mark}{year}", f"{a}{year}", f"{a}{b}{n}", f"{leet}{mark}{b}", a + b]
    return rng.choice([*styles, f"{a.title()}{b.title()}{n}", f"{a.title()}{year}!"])


def _jwt(rng):
    claims = {"sub": _chars(rng, HEX, 12), "exp": rng.randint(1_700_000_000, 1_900_000_000)}
    parts = [b'{"alg":"HS256","typ":"JWT"}', json.dumps(claims).encode(), rng.randbytes(32)]
    return ".".join(_b64(part, url=True) for part in parts)


def _value(rng, kind):
    return {
        "p": lambda: _password(rng, "_-.+"),  # needs no quotes
        "q": lambda: _password(rng, "!@#$%^&*?"),  # stands between quotes
        "u": lambda: quote(_password(rng, "_-@#"), safe="!"),  # stands in a URL
        "w": lambda: rng.choice(" -").join(rng.sample(WORDS, rng.randint(3, 5))),
        "t": lambda: _chars(rng, rng.choice([ALNUM, URLSAFE, HEX]), rng.choice([24, 32, 40, 64])),
        "h": lambda: _chars(rng, HEX, rng.choice([32, 40, 64])),
        "g": lambda: "-".join(_chars(rng, HEX, n) for n in (8, 4, 4, 4, 12)),
        "a": lambda: _b64(rng.randbytes(30)),
        "b": lambda: _b64(rng.randbytes(32)),
        "e": lambda: _b64(_password(rng, "!@#").encode()),
        "B": lambda: _b64(f"{rng.choice(WORDS)}:{_password(rng, '!@#')}".encode()),
        "j": lambda: _jwt(rng),
    }[kind]()


def _filled(rng, template):
    before, after = template.split("§")
    secret = _value(rng, after[0])
    return before + secret + after[1:], secret


def _vendor(rng, shape):
    prefix, alphabet, length = shape
    prefix = prefix.replace("|", "").format(a=_chars(rng, ALNUM, 22), n=str(rng.getrandbits(40)))
    tail = _chars(rng, alphabet, length)
    is_url = prefix.startswith("https:")
    return rng.choice(CARRIERS).replace("§", prefix + tail), tail if is_url else prefix + tail


def _key_block(rng, shape):
    label, size, separator, around = shape
    data = _b64(rng.randbytes(size))
    body = separator.join(data[i : i + 64] for i in range(0, len(data), 64))
    block = separator.join([f"-----BEGIN {label} KEY-----", body, f"-----END {label} KEY-----"])
    return around.replace("§", block), body


def corpus(seed, each):
    """Yield (family, text, secret), `each` per family, using every template before any repeats."""
    rng = random.Random(seed)
    families = [(name, templates, _filled) for name, templates in TEMPLATES.items()]
    families += [("vendor_tokens", VENDORS, _vendor), ("key_blocks", KEY_BLOCKS, _key_block)]
    for family, templates, build in families:
        order = rng.sample(templates, len(templates))
        for i in range(each):
            yield family, *build(rng, order[i % len(order)])
