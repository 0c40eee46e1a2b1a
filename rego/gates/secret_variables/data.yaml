exposures:
  print: printed
  write: written to a file
  url: put in a URL
  body: sent in a request's body

# A name is secret if one of its words, split at _, is or ends like one of these.
words: [KEY, PASS, PWD, PAT, CREDS, CREDENTIAL, CREDENTIALS, SECRETS, JWT, BEARER, COOKIE, DSN, AUTH]
word_endings: [TOKEN, SECRET, PASSWORD, PASSWD, PASSPHRASE, APIKEY, SECRETKEY, ACCESSKEY, PRIVATEKEY]
names: [AWS_ACCESS_KEY_ID, SLACK_WEBHOOK_URL, SSHPASS, BW_SESSION]
# These start the names of variables that hold secrets.
services: [
  API, AWS, AZURE, GCP, GOOGLE, GITHUB, GH, GITLAB, NPM, OPENAI, ANTHROPIC, GEMINI, CLOUDFLARE, STRIPE, SLACK, VAULT,
  DATABASE, DB, POSTGRES, MYSQL, REDIS, SUPABASE, TWILIO, SENDGRID, VERCEL, NETLIFY, HEROKU, SMTP,
]

# These say something about a secret without being one.
plain_endings: [
  FILE, PATH, DIR, ID, NAME, ARN, URL, URI, ENDPOINT, HOST, DOMAIN, SOCK, COUNT, LENGTH, LEN, LIMIT, SIZE, TTL,
  EXPIRY, TYPE, PREFIX, ENABLED, USER, MODE, METHOD, PROVIDER, VERSION,
]
plain_names: [
  PWD, KEY, PASS, AUTH, CACHE_KEY, SORT_KEY, PRIMARY_KEY, S3_KEY, OBJECT_KEY, GOOGLE_APPLICATION_CREDENTIALS,
]
