"""A secret-redactor test corpus: made-up credentials, many known only by their position, and
look-alike lines that hold none. Model-written without sight of the redactor's rules.
"""

import base64
import random
import re
from string import ascii_letters, ascii_uppercase, digits

_ALNUM = ascii_letters + digits
# fmt: off
_ALPHABETS = {"a": _ALNUM, "A": ascii_uppercase + digits, "b": _ALNUM + "+/", "u": _ALNUM + "-_",
              "d": digits, "h": digits + "abcdef", "H": digits + "ABCDEF"}
# fmt: on
_BREAKS = {"pem": "\n", "esc": "\\n", "ind": "\n    "}
_WORDS = [
    "autumn", "badger", "biscuit", "cactus", "copper", "dragon", "falcon", "ginger", "harbor",
    "juniper", "liverpool", "maple", "marina", "monkey", "nebula", "otter", "pepper", "phoenix",
    "pickle", "rocket", "summer", "thunder", "tiger", "walrus",
]  # fmt: skip


def _chars(rng, alphabet, length):
    return "".join(rng.choices(alphabet, k=length))


def _password(rng, symbols, joiners):
    if rng.random() < 0.4:
        return _chars(rng, _ALNUM + rng.choice(["", symbols]), rng.randint(10, 24))
    a, b, c = rng.sample(_WORDS, 3)
    year, n, mark = rng.randint(1975, 2026), rng.randint(100, 999), rng.choice(symbols)
    leet = a.title().translate(str.maketrans("aeio", "4310"))
    forms = [f"{a.title()}{year}{mark}", f"{a}{n}", f"{a.title()}{b.title()}{n % 100}", a + b]
    forms += [f"{leet}{mark}{n}", f"{a.title()}{mark}{year}", rng.choice(joiners).join([a, b, c])]
    return rng.choice(forms)


def _expand(rng, text):
    """Fill {a20} with 20 characters of an alphabet and {pem9} with 9 lines of a key's body."""
    text = text.replace("·", "").replace("⏎", "\n")
    text = re.sub(r"\{(BEGIN|END)( [A-Z]+)?\}", r"-----\1\2 PRIVATE" + " KEY-----", text)
    text = text.replace("PGP PRIVATE" + " KEY", "PGP PRIVATE" + " KEY BLOCK")
    if block := re.fullmatch(r"(\w+)\{(pem|esc|ind)(\d+)\}", text):
        body = block[1] + _chars(rng, _ALPHABETS["b"], 64 * int(block[3]) - len(block[1]))
        return _BREAKS[block[2]].join(re.findall(".{64}", body))
    return re.sub(r"\{([aAbudhH])(\d+)\}", lambda m: _chars(rng, _ALPHABETS[m[1]], int(m[2])), text)


def _secret(rng, kind):
    if kind == "k":
        kind = rng.choice("ttw")
    if kind == "p":
        return _password(rng, "!@#$%&*?", "-_. ")
    if kind == "w":
        return _password(rng, "!_-", "-_.")
    if kind == "basic":
        return base64.b64encode(f"deploy:{_secret(rng, 'p')}".encode()).decode()
    if kind == "jwt":
        parts = [b'{"alg":"HS256"}', b'{"sub":"%d"}' % rng.getrandbits(40), rng.randbytes(32)]
        return ".".join(base64.urlsafe_b64encode(p).decode().rstrip("=") for p in parts)
    if kind == "t":
        kind = rng.choice(
            ["{a24}", "{a40}", "{h32}", "{h64}", "{u43}", "{h8}-{h4}-{h4}-{h4}-{h12}"]
        )
    return _expand(rng, kind)


def corpus(seed, each):
    """Yield (family, text, secret) `each` times per family, cycling through its templates."""
    rng = random.Random(seed)
    for family, templates in TEMPLATES.items():
        order = rng.sample(templates, len(templates))
        for i in range(each):
            before, kind, after = re.split("[«»]", order[i % len(order)])
            secret = _secret(rng, kind)
            yield family, _expand(rng, before) + secret + _expand(rng, after), secret


def _entries(table):
    return [entry for line in table.splitlines() if line for entry in line.split(" ¦ ")]


# " ¦ " separates entries, ⏎ is a line break and · joins the parts of a vendor prefix. «» holds
# the secret: a shape, or p (quoted password), w (bare password), t (token), k (t or w).
_TABLE = r"""
== login_calls
imap = imaplib.IMAP4_SSL("imap.corvane.io")⏎imap.login(⏎    "billing@corvane.io",⏎    "«p»",⏎)
using var sftp = new SftpClient("files1.corvane.io", 22, "upload", "«p»");
let credential = URLCredential(user: "mlopez", password: "«p»", persistence: .forSession)
await signInWithEmailAndPassword(auth, email, '«p»'); ¦ ftp = FTP("ftp.corvane.io", "deploy", "«p»")
smtp.PlainAuth("", "bot@corvane.io", "«p»", host) ¦ await page.getByLabel('Password').fill('«p»');
conn.simple_bind_s("cn=admin,dc=corp", "«p»") ¦ db.auth("root", "«p»") ¦ ssh.Password("«p»"),
new UsernamePasswordCredentials("ci", "«p»") ¦ new NetworkCredential("svc_build", "«p»");
requests.get(url, auth=("admin", "«p»")) ¦ client.username_pw_set("sensor", "«p»")
smtp.login("alerts@corvane.io", "«p»") ¦ ssh.connect(host, 22, "root", "«p»")
auth = HTTPDigestAuth('ops', '«p»') ¦ req.SetBasicAuth("elastic", "«p»")
Credentials.basic("mlopez", "«p»") ¦ cy.login('dana@corvane.io', '«p»')
httr::authenticate("rkhan", "«p»") ¦ .basic_auth("admin", Some("«p»"))
ftp_login($conn, 'www', '«p»'); ¦ req.basic_auth 'jenkins', '«p»' ¦ WiFi.begin("Attic-5G", "«p»");
== database_calls
Connection c = DriverManager.getConnection(⏎    "jdbc:postgresql://db1:5432/crm", "crm", "«p»");
if (!mysql_real_connect(conn, "10.0.4.17", "meter", "«p»", "readings", 3306, NULL, 0)) {
es = Elasticsearch(["https://es1.corvane.io:9200"], basic_auth=("elastic", "«p»"))
mysqli_connect('localhost', 'wp', '«p»', 'blog'); ¦ GraphDatabase.driver(uri, auth=("neo4j", "«p»"))
DriverManager.getConnection(url, "app", "«p»"); ¦ new Sequelize('crm', 'crm_rw', '«p»', opts)
cx_Oracle.connect("hr", "«p»", "db1/orcl") ¦ neo4j.auth.basic('neo4j', '«p»') ¦ jedis.auth("«p»");
MySQLdb.connect("db1", "etl", "«p»", "dw") ¦ Sql.newInstance(url, 'sa', '«p»', driver)
oci_connect('billing', '«p»', 'db2/XE'); ¦ pika.PlainCredentials('worker', '«p»')
DBI->connect($dsn, 'report', '«p»'); ¦ CREATE USER app IDENTIFIED BY '«p»';
PlainTextAuthProvider('cass', '«p»') ¦ $db = new PDO($dsn, 'shop', '«p»');
ALTER ROLE etl WITH PASSWORD '«p»'; ¦ dataSource.setPassword("«p»");
== clients_and_signing
Creds: credentials.NewStaticV4("uploader", "«k»", ""),
digest = OpenSSL::HMAC.hexdigest("SHA256", "«k»", request.raw_post)
new SecretKeySpec("«{a32}»".getBytes(), "AES") ¦ jwt.encode(claims, "«k»", algorithm="HS256")
tweepy.OAuthHandler(consumer_key, "«{a50}»") ¦ twilio.rest.Client(account_sid, "«{h32}»")
new BasicAWSCredentials(keyId, "«{b40}»") ¦ new X509Certificate2("site.pfx", "«p»");
hmac.new(b"«k»", body, hashlib.sha256) ¦ sessions.NewCookieStore([]byte("«k»"))
crypto.createHmac('sha256', '«k»') ¦ hash_hmac('sha256', $body, '«k»'); ¦ Algorithm.HMAC256("«k»")
jwt.sign({ sub: user.id }, '«k»') ¦ token.SignedString([]byte("«k»")) ¦ JWT.decode(raw, '«k»', true)
new AzureKeyCredential("«{h32}»") ¦ ks.load(in, "«p»".toCharArray()); ¦ cohere.Client("«{a40}»")
EncodingKey::from_secret(b"«k»") ¦ app.use(cookieParser('«k»')); ¦ Fernet(b"«{u43}=»")
== command_flags
curl -sS -X POST \⏎  --user 'jenkins:«k»' \⏎  https://ci.corvane.io/job/deploy/build
security unlock-keychain -p '«p»' ~/Library/Keychains/build.keychain-db
keytool -list -keystore app.jks -storepass «w» ¦ ipmitool -H bmc3 -U ADMIN -P «w» sol activate
az login --service-principal -u $APP -p «t» ¦ sqlcmd -S db2 -U sa -P '«p»' ¦ unzip -P «w» export.zip
openssl pkcs12 -in a.p12 -passin pass:«w» ¦ mysqldump -ubackup -p'«p»' crm > crm.sql
docker login -u ci -p «k» reg.corvane.io ¦ mongosh -u root -p «w» admin ¦ 7z a -p«w» payroll.7z out/
gpg --batch --passphrase '«p»' -d db.gpg ¦ curl -u admin:«w» http://es1:9200/_cat
dotnet nuget push app.nupkg -k «{a46}» ¦ snmpwalk -v3 -u mon -a SHA -A «w» sw1
mosquitto_sub -u hass -P «w» -t '#' ¦ ssh-keygen -t ed25519 -N '«p»' ¦ lftp -u web,«w» sftp://files1
wget --user=dl --password=«w» $URL ¦ ldapsearch -x -D cn=admin -w «w» ¦ kubectl --token=«t» get pods
sshpass -p '«p»' ssh pi@10.0.4.17 ¦ smbclient //nas/docs -U 'kim%«w»'
mysql -h db1 -u root -p«w» shop ¦ redis-cli -h cache1 -a «w» ping
== command_positions
kim@web2:~$ docker exec mq1 rabbitmqctl change_password worker '«p»'⏎Changing password ...
mc alias set prod https://s3.corvane.io minio «k» ¦ ConvertTo-SecureString '«p»' -AsPlainText -Force
aws configure set aws_secret_access_key «{b40}» ¦ echo 'deploy:«p»' | chpasswd ¦ wandb login «{h40}»
echo «t» | docker login -u ci --password-stdin ¦ mysqladmin -u root password '«p»' ¦ vault login «t»
grafana-cli admin reset-admin-password «w» ¦ sqlplus hr/«w»@db1:1521/orcl ¦ 127.0.0.1:6379> AUTH «w»
ngrok config add-authtoken «{a27}_{a21}» ¦ wpa_passphrase Attic-5G '«p»' ¦ net user svc_sql «w» /add
nmcli dev wifi connect Loft password «w» ¦ mosquitto_passwd -b pwfile hass «w»
net use Z: \\nas\hr /user:kim «w» ¦ htpasswd -b .htpasswd maria «w» ¦ npm config set _authToken «t»
gh secret set DEPLOY_TOKEN -b «t» ¦ echo '«p»' | sudo -S apt update
rabbitmqctl add_user worker «w»
== urls
Looking in indexes: https://pypi.org/simple, https://ci:«t»@pkgs.corvane.io/simple
https://hooks.sl·ack.com/services/T{A10}/B{A10}/«{a24}» ¦ postgres://app:«w»@db1.corvane.io:5432/app
https://cv.blob.core.windows.net/a?sp=r&sig=«{a43}%3D» ¦ host=db1 user=etl password=«w» dbname=dw
https://maker.ifttt.com/trigger/door/with/key/«{u22}» ¦ jdbc:mysql://db1/shop?user=shop&password=«w»
https://api.tele·gram.org/bot«{d10}:AA{u33}»/getMe ¦ git clone https://oauth2:«t»@git.corvane.io/a/b
https://disc·ord.com/api/webhooks/{d18}/«{u68}» ¦ Error connecting to redis://:«w»@cache1:6379/0
sql.Open("mysql", "app:«w»@tcp(db1:3306)/app") ¦ GET /data/2.5/weather?q=Oslo&appid=«{h32}» 200
mongodb+srv://rw:«w»@c0.k3x9a.mongodb.net/crm ¦ Server=db2;Database=Hr;Uid=sa;Pwd=«w»;
https://corvane.io/cb#access_token=«t» ¦ jdbc:oracle:thin:hr/«w»@db1:1521:orcl
https_proxy=http://kim:«w»@proxy:3128 ¦ rtsp://admin:«w»@192.168.1.64/stream1
AccountName=cv;Account·Key=«{b86}==» ¦ amqps://worker:«w»@mq1/prod
== credential_files
machine api.corvane.io login kim password «k» ¦ maria:«$ap·r1${a8}${a22}» ¦ user,password⏎mlopez,«w»
# sasl_passwd⏎[smtp.corvane.io]:587 relay:«w» ¦ 10.0.0.1 %any : PSK "«p»" ¦ $ cat ~/.vault-token⏎«t»
machine ftp1⏎  login deploy⏎  password «w» ¦ {"auths":{"reg1":{"auth":"«basic»"}}} ¦ requirepass «w»
root:«$6${a16}${a86}»:19700:0:99999:7::: ¦ //npm.corvane.io/:_auth·Token=«t» ¦ admin:«$2·y$10${a53}»
username admin privilege 15 secret 0 «w» ¦ db1.corvane.io:5432:app:app_rw:«w» ¦ stats auth admin:«w»
$ cat userlist.txt⏎"pgbouncer" "«p»" ¦ $ cat /etc/rsyncd.secrets⏎backup:«w»
$ cat ~/.pgpass⏎*:*:*:postgres:«w» ¦ # chap-secrets⏎kim l2tpd «w» *
== labelled_config
variable "db_password" {⏎  default = "«p»"⏎} ¦ PGPASSWORD=«w» psql -h db1 ¦ <password>«w»</password>
<user username="tomcat" password="«w»"/> ¦ db:⏎  user: app⏎  password: «w» ¦ master_password = "«p»"
- name: REDIS_PASSWORD⏎  value: "«p»" ¦ spring.datasource.password=«w» ¦ os.getenv("DB_PASS", "«p»")
<add key="ApiSecret" value="«t»" /> ¦ [Interface]⏎PrivateKey = «{b43}=» ¦ $env:CLIENT_SECRET = '«t»'
{"user": "kim", "password": "«p»"} ¦ {\"apiKey\":\"«t»\"} ¦ storePassword '«p»' ¦ ENV JWT_SECRET «k»
app.config["SECRET_KEY"] = "«k»" ¦ #define WIFI_PASS "«p»" ¦ clientSecret := "«t»" ¦ DB_PASSWORD=«w»
define('DB_PASSWORD', '«p»'); ¦ const apiKey: string = '«t»'; ¦ ansible_become_pass: '«p»'
export API_TOKEN="«t»" ¦ SMTP_PASS='«p»'
== prose
The import still fails on staging. Sign in as dana@corvane.io (password: «w») and check why.
| login | password |⏎|---|---|⏎| kim | «w» | ¦ Your temporary password: «w» ¦ here's my api key: «t»
I changed the root password to «w» today ¦ staging creds are kim / «w» ¦ my key «t» keeps giving 401
the password is «w», can you try again? ¦ log in as admin with password «w» ¦ **Client secret:** «t»
sudo password is "«p»" if you need it ¦ the passphrase for the key is `«p»` ¦ das Passwort ist «w»
use this token «t» for the deploy ¦ «w» is the password for the NAS ¦ ssh to web2, user ops, pw «w»
== headers
http :8000/me 'Authorization:Token «{h40}»' ¦ > Authorization: Basic «basic» ¦ Cookie: access=«jwt»
headers: { Authorization: 'Bearer «jwt»' } ¦ conn.setRequestProperty("api-key", "«t»");
Set-Cookie: JSESSIONID=«{H32}»; HttpOnly ¦ curl -H 'X-Api-Key: «t»' $URL ¦ Authorization: Bearer «t»
curl -H "PRIVATE-TOKEN: «{u20}»" $API ¦ Cookie: theme=dark; sessionid=«{h32}»
req.Header.Set("X-Auth-Token", "«t»") ¦ Proxy-Authorization: Basic «basic»
Ocp-Apim-Subscription-Key: «{h32}» ¦ curl -b 'PHPSESSID=«{h32}»' $URL
== vendor_tokens
WebClient("«xo·xb-{d12}-{d13}-{a24}»") ¦ remote rejected «gl·pat-{u20}» ¦ Stripe('«sk·_live_{a24}»')
401 for «sk·-proj-{u74}T3Blbk·FJ{u74}» ¦ genai.Client("«AI·zaSy{u33}»") ¦ grafana «gl·sa_{a32}_{h8}»
twine: «py·pi-AgEIcHlwaS5vcmc{u70}» ¦ try «github·_pat_11{a20}_{a59}» ¦ endpoint uses «wh·sec_{a32}»
switch to «sk·-ant-api03-{u93}AA» ¦ Github("«gh·p_{a36}»") ¦ why is «jwt» rejected ¦ «GOC·SPX-{u28}»
mailer on «S·G.{u22}.{u43}» ¦ doctl: «do·p_v1_{h64}» ¦ shop -> «shp·at_{h32}» ¦ login("«h·f_{a34}»")
postman «PM·AK-{h24}-{h34}» ¦ unwrapped «hv·s.{u95}» ¦ square «sq·0csp-{u43}» ¦ mailgun «ke·y-{h32}»
publish with «np·m_{a36}» ¦ «AGE-SECRET·-KEY-1{A58}» ¦ workspace: «da·pi{h32}» ¦ pulumi «pu·l-{h40}»
«lin·_api_{a40}» expired? ¦ mailchimp «{h32}-u·s14» ¦ «dp·.pt.{a43}»
== key_blocks
PuTTY-User-Key·-File-3: ssh-ed25519⏎Private-Lines: 1⏎«AAAAI{b43}» ¦ {BEGIN}⏎«MIIEvQ{pem25}»⏎{END}
{BEGIN OPENSSH}⏎«b3BlbnNzaC1r·ZXktdjEAAAAA{pem5}»⏎{END OPENSSH}
tls:⏎  key: |⏎    {BEGIN EC}⏎    «MHcCAQEEI{ind2}»⏎    {END EC}
{"private_key": "{BEGIN}\n«MIIEvg{esc25}»\n{END}\n"} ¦ $ head -4 id_rsa⏎{BEGIN RSA}⏎«MIIEpQ{pem3}»
TLS_KEY="{BEGIN RSA}\n«MIIEpA{esc24}»\n{END RSA}" ¦ {BEGIN PGP}⏎⏎«lQOYBG{pem20}»⏎{END PGP}
{BEGIN RSA}⏎«MIIEow{pem24}»⏎{END RSA} ¦ {BEGIN EC}⏎«MHcCAQEEI{pem2}»⏎{END EC}
{BEGIN DSA}⏎«MIIBuw{pem9}»⏎{END DSA}
"""
_PARTS = re.split(r"(?m)^== (\w+)$", _TABLE)
TEMPLATES = dict(zip(_PARTS[1::2], map(_entries, _PARTS[2::2]), strict=True))

LOOK_ALIKES = _entries(r"""
password = models.CharField(max_length=128) ¦ def login(user, password): ¦ string refresh_token = 2;
password = form.cleaned_data["password"] ¦ token: Optional[str] = None ¦ pub secret: Option<String>,
const [token, setToken] = useState(''); ¦ private String clientSecret; ¦ from getpass import getpass
memset(password, 0, sizeof password); ¦ password: z.string().min(12), ¦ password = getpass.getpass()
password_hash VARCHAR(255) NOT NULL, ¦ token.kind == Kind.IDENTIFIER ¦ token <- Sys.getenv("GH_PAT")
func Sign(key, msg []byte) []byte { ¦ secret = secrets.token_hex(32) ¦ TOKEN_RE = re.compile(r"\w+")
fn next_token(&mut self) -> Token { ¦ const { password } = req.body; ¦ TOKEN_HEADER = "X-Auth-Token"
key = hashlib.sha256(data).digest() ¦ attr_accessor :password_digest ¦ RESET_PASSWORD = 'auth/reset'
validates :password, presence: true ¦ {:ok, token} = Auth.sign(user) ¦ cache_key = "user:profile:v2"
kSecClass: kSecClassGenericPassword ¦ key=lambda row: row.created_at ¦ password.length >= MIN_LENGTH
password: faker.internet.password() ¦ secret = load_secret("stripe") ¦ apiKey: config.openai.apiKey,
void setPassword(char[] password); ¦ self._token: str | None = None ¦ 'password' => Hash::make($pw),
public string ApiKey { get; set; } ¦ IERC20 public immutable token; ¦ print(f"token={token[:4]}...")
class PasswordResetView(FormView): ¦ lateinit var password: EditText ¦ @password = params[:password]
Password string `json:"password"` ¦ const token = await getToken(); ¦ log.Printf("token=%s", masked)
type Token = keyof typeof tokens; ¦ token := r.Header.Get("X-Token") ¦ token = base64.b64encode(raw)
CancellationToken token = default ¦ <input type="password" required> ¦ secret = kwargs.pop("secret")
password: Yup.string().required() ¦ fields = ("username", "password") ¦ use crate::auth::TokenStore;
exclude = ["token", "secret_key"] ¦ auth=HTTPBearer(auto_error=False) ¦ if password != confirmation:
local token = ngx.var.cookie_sid ¦ $password = $_POST['password']; ¦ import jwt from 'jsonwebtoken';
let pass = encoder.begin_pass(); ¦ autocomplete="current-password" ¦ pad_token = tokenizer.eos_token
secret, err := os.ReadFile(path) ¦ password_confirmation: password ¦ secureTextEntry={!showPassword}
NSString *password = field.text; ¦ 'password' => 'required|min:8', ¦ let token = env::var("TOKEN")?;
Token::Keyword(Keyword::Select) ¦ withCredentials: true ¦ secret :: ByteString ¦ has_secure_password
(def api-key (env :api-key)) ¦ const char *passphrase; ¦ final String? idToken; ¦ api_key: SecretStr
key = jax.random.PRNGKey(42) ¦ my ($user, $pass) = @_; ¦ Dim password As String ¦ password?: string;
export type { AccessToken }; ¦ val secret: Array[Byte] ¦ onChange={setPassword} ¦ <li key={item.id}>
credentials: 'same-origin', ¦ var accessToken: String? ¦ [SecureString]$Password ¦ pwd = os.getcwd()
eos_token = "<|endoftext|>" ¦ self.password = password ¦ std::string_view token; ¦ SECRET = object()
PASSWORD_FIELD = "password" ¦ delete user.passwordHash; ¦ token_count += len(chunk) ¦ token: String!
auth = (username, password) ¦ token = lexer.next_token() ¦ event.key === 'ArrowDown' ¦ password: str
password = password.strip() ¦ token: Arc<RwLock<Token>>, ¦ passwd = pwd.getpwuid(uid)
token = strtok(NULL, ","); ¦ @Value("${jwt.secret}") ¦ privateKey: CryptoKey ¦ token = tokens[i + 1]
Map<String, Token> tokens; ¦ secret_key: bytes | None ¦ %token IDENTIFIER NUMBER
WHERE password_hash = $1 ¦ interface Credentials { ¦ secret: Secret<String>,
tokenUrl="api/v1/login"
DriverManager.getConnection(url, u, p); ¦ os.getenv("DB_PASSWORD", "") ¦ WiFi.begin(ssid, password);
Cipher.getInstance("AES/GCM/NoPadding") ¦ hmac.new(key, body, "sha256") ¦ ftp.login("anonymous", "")
passport.authenticate('google-oauth20') ¦ Fernet(Fernet.generate_key()) ¦ jedis.auth(redisPassword);
keyring.get_password("pypi", "deploy") ¦ Mac.getInstance("HmacSHA256") ¦ ssh.Password(cfg.Password),
connect(mapState, mapDispatch)(Login) ¦ token.SignedString(privateKey) ¦ new PDO('sqlite::memory:');
jwt.sign(payload, process.env.SECRET) ¦ boto3.client("secretsmanager") ¦ DBI->connect($dsn, '', '');
jwt.sign(payload, 'your-secret-here') ¦ ftp_login($conn, $user, $pass); ¦ new Client("eu-central-1")
page.fill('#password', user.password) ¦ smtp.login(sender, app_password) ¦ Algorithm.HMAC256(secret)
conn.simple_bind_s(bind_dn, bind_pw) ¦ cohere.Client("YOUR_API_KEY") ¦ ALTER ROLE etl PASSWORD NULL;
smtp.PlainAuth("", from, pass, host) ¦ new NetworkCredential(user, pwd); ¦ By.id("password-confirm")
WiFi.begin("SSID", "YOUR_PASSWORD"); ¦ requests.get(url, auth=(user, pw)) ¦ app.use(cookieParser());
createHash('sha256').update('hello') ¦ HTTPBasicAuth("user", "<password>") ¦ FTP(host, user, passwd)
localStorage.getItem('access_token') ¦ headers.set("Authorization", bearer) ¦ ks.load(null, null);
req.basic_auth 'ci', ENV['CI_PASS'] ¦ new Sequelize(db, user, pass, opts)
pika.PlainCredentials(user, secret) ¦ ds.setPassword(props.get("db.pw"));
socket.connect("tcp://broker:5555") ¦ button.connect("clicked", on_login)
new AzureKeyCredential("<api-key>") ¦ router.post('/login', loginHandler)
config.get("auth", "password_file") ¦ client.username_pw_set(USER, PASS)
cy.login(email, Cypress.env('pw')) ¦ KeyStore.getInstance("PKCS12") ¦ t('login', 'Forgot password?')
sqlite3.connect("data/app2024.db") ¦ getpass("Database password: ") ¦ Stripe(process.env.STRIPE_KEY)
.basic_auth(user, Some(password)) ¦ ssh.connect(host, 22, user, pw) ¦ Github(auth=Auth.Token(token))
db.auth("root", passwordPrompt()) ¦ mysqli_connect(HOST, USER, PASS);
hash_hmac('sha256', $body, $key); ¦ vault.read("secret/data/billing")
parser.add_argument("--password") ¦ credentials('jenkins-deploy-key')
logger.info("login", "succeeded") ¦ req.SetBasicAuth(c.User, c.Pass)
new PDO($dsn, $user, $password); ¦ jwt.decode(raw, key, ["HS256"]) ¦ new SecretKeySpec(bytes, "AES")
neo4j.auth.basic(user, password) ¦ Client(account_sid, auth_token) ¦ ALTER USER kim PASSWORD EXPIRE;
createHmac('sha256', signingKey) ¦ signIn('credentials', { email })
track("login", "button_clicked") ¦ CREATE USER app IDENTIFIED BY ?;
docker login -u ci --password-stdin ¦ mysql -h db1 -P 3306 -u report ¦ mysql -u app -p"$DB_PASSWORD"
redis-cli -a "$REDIS_PASSWORD" ping ¦ docker run -u 1000:1000 alpine ¦ docker compose -p staging2 up
openssl genrsa -out server.key 4096 ¦ curl -u admin https://es1:9200 ¦ curl -u admin:<password> $URL
ipmitool -U ADMIN -E chassis status ¦ rsync -aP build/ web2:/srv/www ¦ echo "$USER:$PASS" | chpasswd
kubectl --token=$(cat token) get ns ¦ sshpass -f ~/.sshpw ssh backup1 ¦ cp -p config.bak config.yaml
gh secret set NPM_TOKEN < token.txt ¦ gpg --passphrase-fd 0 -d db.gpg ¦ sqlcmd -U sa -P $SA_PASSWORD
psql -h db1 -p 5432 -U postgres -W ¦ mysql -u root -p shop_production ¦ smbclient -L nas -U guest -N
aws sso login --profile prod-admin ¦ sshpass -p "$SSH_PASS" ssh pi@nas ¦ mkdir -p secrets/production
ngrok config add-authtoken <TOKEN> ¦ ldapsearch -x -W -b dc=corp,dc=io ¦ curl -u "$USER:$TOKEN" $URL
aws configure set region us-east-1 ¦ keytool -storepass:env STORE_PASS ¦ ssh-keygen -t ed25519 -N ""
op read op://dev/postgres/password ¦ unzip -p bundle.zip manifest.json ¦ htpasswd -c .htpasswd maria
kubectl get secret db-credentials ¦ docker login ghcr.io ¦ sudo passwd deploy2 ¦ sqlplus / as sysdba
htpasswd -b .htpasswd $USER $PASS ¦ rabbitmqctl add_user worker "$PW" ¦ unset AWS_SECRET_ACCESS_KEY
net user administrator /active:no ¦ ansible-playbook --ask-vault-pass ¦ tar -cpf keys-2024.tar pub/
mosquitto_sub -u hass -P $MQTT_PW ¦ docker run -p 8080:8080 keycloak ¦ az login --use-device-code
openssl rsa -passin env:KEY_PASS ¦ pg_dump --no-password inventory ¦ helm install db -f secrets.yaml
ssh -i ~/.ssh/id_ed25519 bastion ¦ git checkout fix/token-refresh-2 ¦ vault kv get secret/app/db
gh auth login --with-token ¦ ssh -p 2222 deploy@web2 ¦ wandb login --relogin ¦ pass show work/github
cargo test -p auth-service ¦ openssl rand -base64 32 ¦ 7z a -p backup.7z docs/ ¦ chmod 600 ~/.pgpass
pytest -p no:cacheprovider ¦ git add -p src/password.rs ¦ sort --key=2,2n report.tsv
read -rsp "Password: " pw ¦ vault login -method=oidc ¦ grep -rn "password" src/
npm i @auth0/auth0-react ¦ wget --ask-password $URL ¦ net user svc_sql * /add
hostname:port:database:username:password ¦ TOKEN_URL=https://id.corvane.io/token ¦ PASSWORD=********
machine HOST login USER password PASS ¦ password = random_password.db.result ¦ OPENAI_API_KEY=sk-...
password: "{{ vault_db_password }}" ¦ password_encryption = scram-sha-256 ¦ "password": "[REDACTED]"
ssl_certificate_key /etc/ssl/a.key; ¦ topologyKey: kubernetes.io/hostname ¦ PASSWORD_HASHER=argon2id
token: ${{ secrets.GITHUB_TOKEN }} ¦ "grant_type": "client_credentials" ¦ DB_PASSWORD=${DB_PASSWORD}
SSH_AUTH_SOCK=/tmp/ssh-agent.sock ¦ PermitRootLogin prohibit-password ¦ secretName: ingress-tls-2024
AUTH_USER_MODEL = "accounts.User" ¦ //npm.io/:_authToken=${NPM_TOKEN} ¦ fastcgi_pass 127.0.0.1:9000;
PrivateKey = <server-private-key> ¦ <password>${env.PASS}</password> ¦ GITHUB_TOKEN=ghp_xxxxxxxxxxxx
PASSWORD_FILE=/run/secrets/db_pw ¦ password: <%= ENV['DB_PASS'] %> ¦ password: !secret mqtt_password
"passwordHint": "Eight or more" ¦ proxy_pass http://backend:8000; ¦ root:x:0:0:root:/root:/bin/bash
"password": {"type": "string"} ¦ db1:5432:app:app:${PGPASSWORD} ¦ existingSecret: postgres-auth
password required pam_unix.so ¦ auth_basic "Restricted area"; ¦ credential.helper=osxkeychain
secret_id = "prod/billing/db" ¦ "password": "Mot de passe", ¦ imagePullSecrets: [regcred]
api_key = "INSERT-KEY-HERE" ¦ daemon:*:19700:0:99999:7::: ¦ password = var.db_password ¦ SECRET_KEY=
persist-credentials: false ¦ TOKEN_TTL_SECONDS=86400000 ¦ OLDPWD=/var/lib/postgresql ¦ secretKeyRef:
partition_key: customer_id ¦ API_KEY=your_api_key_here ¦ JWT_SECRET=<generate-one> ¦ id-token: write
Password: !Ref DBPassword ¦ PasswordAuthentication no ¦ client_secret: REPLACE_ME ¦ secrets: inherit
PWD=/home/kim/src/api-v2 ¦ key_name = "deploy-2024" ¦ password=%(db_password)s ¦ "password": null,
Password=$(SqlPassword); ¦ # requirepass <password> ¦ "token_type": "Bearer", ¦ set TOKEN=%CI_TOKEN%
--token-color: #1a2b3c; ¦ docker:x:998:kim,deploy ¦ username,password,email ¦ TOKEN=$(gh auth token)
key: database-password ¦ PASSWORD_MIN_LENGTH=12 ¦ tokenizer: cl100k_base ¦ passwd: files systemd
apiKey: "{{apiKey}}" ¦ max_tokens: 16384 ¦ auth: kerberos ¦ ARG NPM_TOKEN
Access-Control-Allow-Credentials: true ¦ postgres://app:${PW}@db1/app ¦ Authorization: Bearer $TOKEN
https://hooks.slack.com/services/... ¦ mysql://USER:PASSWORD@HOST/DB ¦ f"amqp://{user}:{pw}@{host}/"
x-ratelimit-remaining-tokens: 149984 ¦ git@github.com:corvane/auth.git ¦ postgresql://etl:***@db1/dw
Server=db2;Trusted_Connection=True; ¦ ssh://git@git1:7999/ops/keys.git ¦ POST /oauth2/token 200 41ms
WWW-Authenticate: Basic realm="api" ¦ Authorization: `Bearer ${token}` ¦ Authorization: Bearer <jwt>
mongodb+srv://rw:<password>@c0/crm ¦ postgres://app@localhost:5432/app ¦ Set-Cookie: sid=; Max-Age=0
http://localhost:5173/@vite/client ¦ Authorization: Basic <credentials> ¦ /api/webhooks/{id}/{token}
jdbc:oracle:thin:@db1:1521:orcl ¦ /bot<token>/sendMessage ¦ X-Api-Key: YOUR_KEY ¦ "%s:%s@tcp(%s)/%s"
/weather?q=Oslo&appid={API_KEY} ¦ Authorization: Bearer undefined ¦ Cookie: theme=dark; lang=en-GB
Vary: Authorization, Cookie ¦ GET /reset-password/:token ¦ mailto:security@corvane.io
redis://cache1:6379/0 ¦ jdbc:h2:mem:testdb
--- PASS: TestRefreshToken (0.00s) ¦ Passed LoginTests.EmptyPassword ¦ PASS: tests/sha256-vectors.sh
test_auth.py::test_api_key PASSED ¦ PASS tests/token.spec.js (5.2 s) ¦ ✓ hashes the password (48 ms)
--- PASS: TestLogin/bad_password ¦ PASS=142 WARN=0 ERROR=0 ¦ compiler pass: mem2reg ¦ pass@1: 0.6731
ok 14 - rejects a short password ¦ ok  corvane.io/auth/token 0.412s ¦ assert "password" not in body
BenchmarkToken-8 51234 231 ns/op ¦ it('masks the API key', () => { ¦ === RUN   TestSecretRotation
Pass 2: Checking directories ¦ expect(token).toBeDefined(); ¦ first_pass = run_pass2(tree)
PASS src/auth/login.test.ts ¦ PASS: test_base64_roundtrip ¦ Detect secrets.......Passed
bypass: localhost,127.0.0.1 ¦ test token::expired ... ok ¦ [PASS] testTransferToken()
PASS: gdb.base/break1.exp ¦ XPASS test_oauth2_expiry ¦ auth/secrets.py 84 3 96% ¦ pass: 128, fail: 0
FAIL: test_password_reset
WRONGPASS invalid username-password pair ¦ token: signature is invalid ¦ password: must not be blank
Permission denied (publickey,password). ¦ sudo: a password is required ¦ unused variable: `password`
Failed password for root from 10.0.0.8 ¦ error: invalid_client_secret ¦ ExpiredToken: RequestExpired
passwd: password updated successfully ¦ BadCredentialsException: null ¦ password = (sensitive value)
JsonWebTokenError: invalid signature ¦ NOAUTH Authentication required. ¦ STATUS_PASSWORD_MUST_CHANGE
at TokenService.verify (token.js:42) ¦ token expires 2025-03-01T10:00Z ¦ Login failed for user 'sa'.
AADSTS7000215: Invalid client secret ¦ CSRF token missing or incorrect. ¦ InvalidTokenError: expired
Access denied (using password: YES) ¦ TokenExpiredError: jwt expired ¦ Host key verification failed.
ORA-28001: the password has expired ¦ SyntaxError: Unexpected token '<' ¦ Unexpected token: punc (})
undefined: oauth2.StaticTokenSource ¦ fe_sendauth: no password supplied ¦ secret "db-auth" not found
src/password.ts:18:7 - error TS2322 ¦ auth/wrong-password ¦ ErrTokenNotValidYet ¦ NoCredentialsError
Enter passphrase (empty for none): ¦ password authentication failed ¦ + secret = (known after apply)
Password for 'https://github.com': ¦ Loading key from certs/dev.pem ¦ duplicate key: users_email_key
ERR_OSSL_EVP_BAD_DECRYPT ¦ api_key: field required ¦ KeyError: 'SECRET_KEY' ¦ secret/regcred created
[sudo] password for kim: ¦ "password"=>"[FILTERED]" ¦ Token refreshed in 212ms ¦ token=<nil> err=EOF
token: [object Object] ¦ prompt_tokens=18234 ¦ password:  24 bytes ¦ Login Succeeded
commit 7c1e94b02fd6a83518be40d97a6c25f3e0b1d842 ¦ "jsonwebtoken": "^9.0.2", ¦ hashicorp/vault:1.17.2
trace_id=4bf92f3577b34da6a3ce929d0e0e4736 ¦ golang.org/x/oauth2 v0.21.0 ¦ 01HV6Q2K8ZJ4T9XW3M5RB7NCDE
id: 3b9f6c1e-72ad-4e05-9c48-d1f07a52be63 ¦ index 3fa81c2..b97d0e4 100644 ¦ pod/auth-7d9f8b6c54-x2kqp
md5: 9e107d9d372bb6826bd81d3542a419d6 ¦ a41f9c7 Fix token refresh race ¦ -----BEGIN CERTIFICATE-----
SecretStorage-3.3.3-py3-none-any.whl ¦ signingkey = 4AEE18F83AFDEB23 ¦ sonar.projectKey=corvane_api2
ObjectId("65f1c2a98be4d70013a7c5e2") ¦ Idempotency-Key: order-20240611-7 ¦ npm_config_cache=/tmp/npm
io.jsonwebtoken:jjwt-api:0.12.6 ¦ "js-tokens": "4.0.0", ¦ 1password-cli 2.30.0 ¦ libsecret-1-0:amd64
Successfully built 8d2f41ac97e3 ¦ price_1OqT7bK2mXw9LzRd ¦ i-0a3f71c9be2d84e56 ¦ ecdsa-sha2-nistp256
PublicKeyToken=b77a5c561934e089 ¦ ETag: "5d8c72a5edda8d6a" ¦ secrecy = "0.10.3" ¦ req_8Hn2KqLw4ZxT0b
hf_hub_download(repo_id, name) ¦ TLS_AES_256_GCM_SHA384 ¦ ami-0c7217cdde317cfec ¦ cus_Pq7Lm2Xv9RtK4a
NO_PUBKEY 871920D1991BC93C ¦ -----BEGIN PUBLIC KEY----- ¦ assets/login-B7xk2Qm9.js ¦ tiktoken>=0.7.0
0007_add_password_reset.py ¦ sk-learn-tutorial-2024 ¦ key: PROJ-10482 ¦ passlib==1.7.4 ¦ en_US.UTF-8
alias/aws/secretsmanager ¦ x86_64-unknown-linux-gnu ¦ token_id: 50256 ¦ CVE-2024-3094
I changed the password to something longer ¦ where does the api key go? ¦ hash passwords with bcrypt
store the token in an HttpOnly cookie ¦ log in with your SSO password ¦ my token is expired, I think
:param password: the user's password ¦ add a password strength meter ¦ GitHub tokens start with ghp_
the password was rotated yesterday ¦ the API key is read at startup ¦ Passwords need 12+ characters.
--password TEXT  Database password ¦ fix(auth): refresh token early ¦ the secret to speed is caching
Basic authentication is deprecated ¦ we pass user_id2 to the worker ¦ username/password login is off
api_key: Defaults to the env var. ¦ the password is stored in Vault ¦ the password field loses focus
ask Dana for the staging password ¦ password (str): Login password. ¦ set password to null on logout
@param token OAuth2 access token ¦ the token is HMAC-SHA256 signed ¦ the primary key is (org_id, ts)
| password | string | required | ¦ creds are in 1Password ¦ password is required ¦ ## Password reset
your password will not be echoed ¦ the password is incorrect ¦ is the token URL-safe? ¦ 密码不能为空
Secret Santa starts on Friday ¦ the secret is base64-encoded ¦ Never commit secrets to git.
**Token:** see the dashboard ¦ TODO: rotate the signing key ¦ password-protected PDFs fail
la contraseña es obligatoria ¦ le mot de passe est invalide ¦ Bearer tokens expire hourly
key takeaway: measure first ¦ that prompt is 12000 tokens ¦ das Passwort ist abgelaufen
--token <TOKEN>  API token ¦ usage: login USER PASSWORD ¦ pass the token as a header
the passphrase is optional ¦ press the key Ctrl+Shift+P ¦ the key is case-sensitive
use the token from step 2 ¦ switch the key to Ed25519 ¦ client secret: not set
Forgot your password?
public Session authenticate(String username, char[] password) throws AuthException {
async def refresh(self, refresh_token: str, *, client_secret: str | None = None) -> Token:
func NewClient(baseURL, apiKey string, opts ...Option) (*Client, error) {
pub fn verify_password(hash: &PasswordHash<'_>, password: &[u8]) -> Result<(), Error> {
int pam_get_authtok(pam_handle_t *pamh, int item, const char **authtok, const char *prompt);
export function useAuthToken(): [string | null, (token: string) => void] {
imap.login("billing@corvane.io", os.environ["IMAP_PASSWORD"])
using var sftp = new SftpClient("files1.corvane.io", 22, "upload", settings.SftpPassword);
DriverManager.getConnection("jdbc:postgresql://db1/crm", "crm", System.getenv("PGPASSWORD"));
mysql_real_connect(conn, "10.0.4.17", "meter", opt_password, "readings", 3306, NULL, 0);
es = Elasticsearch("https://es1:9200", basic_auth=("elastic", ELASTIC_PASSWORD))
digest = OpenSSL::HMAC.hexdigest("SHA256", Rails.application.secret_key_base, payload)
Creds: credentials.NewStaticV4(accessKeyID, secretAccessKey, ""),
const key = await crypto.subtle.importKey("raw", bytes, "PBKDF2", false, ["deriveKey"]);
dk = hashlib.pbkdf2_hmac("sha256", password.encode(), salt, 600_000)
await expect(page.getByLabel('Password')).toHaveAttribute('type', 'password');
channel = grpc.secure_channel("api.corvane.io:443", grpc.ssl_channel_credentials())
tls.LoadX509KeyPair("certs/server-2024.crt", "certs/server-2024.key")
security unlock-keychain -p "$KEYCHAIN_PASSWORD" build.keychain-db
aws ecr get-login-password --region eu-west-1 | docker login -u AWS --password-stdin $ECR
kubectl create secret generic db-auth --from-file=password=./db-password.txt
gcloud secrets versions access latest --secret=billing-db-password-v2
az keyvault secret show --vault-name kv-prod-weu-01 --name SqlAdminPassword
openssl req -x509 -newkey rsa:4096 -keyout key.pem -out cert.pem -days 365 -nodes
$secure = ConvertTo-SecureString $env:DEPLOY_PASSWORD -AsPlainText -Force
git clone https://oauth2:${CI_JOB_TOKEN}@git.corvane.io/platform/api.git
uses: actions/checkout@6d1f0c83be7a4925d0e1c7f38a5b92e4c60d7f1a # v4
image: vault@sha256:4c7e1a90d3b58f26e0a7c41d9b63f8250e7ad1c49f3b6082d5e9a7c13f40b86d
"integrity": "sha1-Qm3x8VfK0tLr7YhZp2WcN5dJe9A=",
SecretId: arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod/db-Xk3p9Q
kms_key_id = "5e2c7a41-9b0d-4f68-a3c5-17d8e64b90f2"
256 SHA256:q7Lm2Xv9RtK4aB0cYh8ZpWn3Jd6Fs1GeU5oTiN+xkMw kim@laptop (ED25519)
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHk2Qm9vT4xLr7YhZp0WcN5dJe8Fs1GbU3oXiK6aRtMw kim@laptop
https://github.com/corvane/auth/blob/7c1e94b/src/token_store.py#L42-L58
https://id.corvane.io/authorize?response_type=token&scope=openid%20profile
--- PASS: TestParseDSN/user_and_password_with_ipv6_host (0.00s)
tests/test_keys.py::test_rotation[rsa-2048-sha256] PASSED [ 42%]
[INFO] Tests run: 18, Failures: 0, Errors: 0 -- in io.corvane.auth.JwtTokenProviderTest
django.core.exceptions.ImproperlyConfigured: The SECRET_KEY setting must not be empty.
mysql: [Warning] Using a password on the command line interface can be insecure.
remote: Support for password authentication was removed on August 13, 2021.
TypeError: login() missing 1 required positional argument: 'password'
error TS2339: Property 'accessToken' does not exist on type 'Session'.
Can you check why the password reset email goes out twice when the token is reused?
The token is refreshed by AuthInterceptor, and the secret is mounted at /run/secrets/jwt.
Set `OPENAI_API_KEY` to your key, or pass `api_key=` to the client's constructor.
""")
