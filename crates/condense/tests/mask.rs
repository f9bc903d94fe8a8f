//! Masking. In these cases `§` stands for a planted value, and `«…»` encloses any other text that must be masked.

mod support;

use condense::Command;
use condense::mask::{Masker, may_list_secrets};
use support::Dice;

const PLANTED: &str = "made4up7Value9x";

fn masked_in(environment: &[(&str, &str)], command: &str, output: &[u8], mut chunk: impl FnMut() -> usize) -> Vec<u8> {
    let environment: Vec<_> = environment.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    let mut masker = Masker::for_command(&Command::parse(command), &environment).expect(command);
    let (mut out, mut rest) = (Vec::new(), output);
    while !rest.is_empty() {
        let (part, after) = rest.split_at(chunk().min(rest.len()));
        masker.push(part, &mut out);
        rest = after;
    }
    masker.finish(&mut out);
    out
}

/// Masks what is marked and nothing else, however the bytes arrive.
#[track_caller]
fn check_in(environment: &[(&str, &str)], command: &str, marked: &str) {
    let marked = marked.replace('§', &format!("«{PLANTED}»"));
    let output = marked.replace(['«', '»'], "");
    let expected: Vec<&str> = marked.split(['«', '»']).step_by(2).collect();
    let mut dice = Dice(7);
    for most in [100_000, 1, 9] {
        let masked = masked_in(environment, command, output.as_bytes(), || 1 + dice.below(most));
        assert_eq!(String::from_utf8(masked).unwrap(), expected.join("[masked]"), "{command}");
    }
}

#[track_caller]
fn check(command: &str, marked: &str) {
    check_in(&[], command, marked);
}

fn token(prefix: &str) -> String {
    format!("«{prefix}{}»", "Ab1".repeat(12))
}

fn pem(label: &str, body: &str) -> String {
    format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----")
}

#[test]
fn commands_that_list_secrets() {
    let listing = "env;/usr/bin/env -0;sudo printenv;A=1 env | grep X | sort;cd x && export -p;export;set | head;\
        declare -x;declare -p A;typeset;bash -c 'env';(env) 2>&1;env | tee f;docker inspect web;docker compose config;\
        docker exec web env;ssh host 'printenv | sort';kubectl exec p -- sh -c env;kubectl -n a get secrets -oyaml;\
        kubectl get Secret/db -o json;kubectl get --raw /api/v1/secrets;gh auth status -at;\
        aws lambda update-function-code;kubectl describe pod web;gh auth token;gh auth status -t;\
        aws --profile p secretsmanager get-secret-value --secret-id x;aws ecr get-login-password;\
        aws configure get aws_secret_access_key;gcloud auth print-access-token;az account get-access-token;\
        az keyvault secret show -n x;az storage account keys list;kubectl get deploy -o yaml;helm get values shop;\
        helm status shop -o json;kubectl create secret generic db --from-env-file=.env --dry-run=client -o yaml";
    for line in listing.split(';').chain(["env | while read -r l; do echo $l; done", "for x (a b) echo $x; env"]) {
        assert!(may_list_secrets(&Command::parse(line)), "{line}");
    }
    let harmless = "env A=1 make;set -e;export A=1;declare -a list;declare -f;env > f;x=$(env);cat .env;env | wc -l;\
        env | grep -c A;python -m venv env;ls env;echo set;env # bash-diet:raw;BASH_DIET_RAW=1 env;kubectl get secrets;\
        kubectl get pods;docker ps;gh auth status;aws s3 ls;aws configure get region;az group list;go env;\
        kubectl get pods -o wide;kubectl create secret generic db;helm list;helm status shop;helm template shop";
    for line in harmless.split(';') {
        assert!(!may_list_secrets(&Command::parse(line)), "{line}");
    }
}

#[test]
fn names_decide_and_harmless_ones_stay() {
    let secret = "GITHUB_TOKEN PGPASSWORD MYSQL_PWD DB_PASS OPENAI_API_KEY apiKey AWS_SECRET_ACCESS_KEY SECRET_KEY_BASE \
        npm_config__authToken ENCRYPTION_KEY GH_PAT TOKEN_2 VAULT_SECRET_ID REDISCLI_AUTH \
        EXISTING_CLIENT_SECRET";
    check("env", &secret.split(' ').map(|name| format!("{name}=§\n")).collect::<String>());
    check(
        "env",
        "PWD=/srv/app\nOLDPWD=/srv\nSSH_AUTH_SOCK=/run/agent.1\nXAUTHORITY=/x\nGIT_AUTHOR_NAME=Kim\nKEYMAP=us\n\
        TOKENIZERS_PARALLELISM=false\nMAX_THINKING_TOKENS=8000\nTOKEN_FILE=t.txt\nSSH_ASKPASS=ask\nEMPTY_TOKEN=\n\
        GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/key.json\nGIT_CONFIG_KEY_0=safe.directory\nUSE_TOKEN=true\n\
        STRIPE_PUBLIC_KEY=pk1\nnpm_config_user_agent=npm/10\nBYPASS=all\nLS_COLORS=rs=0:di=01;34\nCOMPASS=north\n\
        REGISTRY=https://host:8443/@scope/x\nREMOTE=ssh://git@host/a.git\nCOMMIT=0123456789abcdef0123456789abcdef01234567",
    );
}

#[test]
fn values_decide_whatever_the_name() {
    for prefix in ["ghp_", "github_pat_", "sk-", "sk-ant-", "xoxb-", "glpat-", "npm_", "AKIA", "AIza"] {
        check("env", &format!("THING={}\nLIST=a,{},b\n", token(prefix), token(prefix)));
    }
    check("env", "DB=postgres://app:§@db:5432/x\nR=redis://:«p@ss»@r\nS=mysql://u:«a/b»@h/x\nH=Bearer §\n");
    check("env", "OPTS=-Xmx1g -Ddb.password=§ -ea\nCS=Server=x;Password=§;Pooling=true\nU=https://h/?token=§&a=1\n");
    let key = pem("RSA PRIVATE KEY", "«TWFkZVVw»\n«Qm9keQ==»");
    check("env; make", &format!("PEM={key}\nCA={}\nbuilt\n", pem("CERTIFICATE", "UHVibGlj")));
}

#[test]
fn shell_listings_keep_their_quotes() {
    check(
        "export -p",
        "declare -x A_TOKEN=\"«a\\\"b»\"\ndeclare -x SECRET=\"«one»\n«user=two»\"\ndeclare -x B=\"c\"\n",
    );
    check("set", "A_TOKEN='«it'\\''s»'\nPASSWORD=$'«a\\nb»'\nTOKENS=«([0]=\"a\")»\nf () \n{ \n    local token=$1\n}\n");
    check("typeset -p", "export API_KEY=§\ntypeset -g -x SECRET='«a b»'\nexport -T PATH path=( /bin )\n");
    check("export -p | grep SECRET; make", "declare -x SECRET=\"«one»\nbuilt\n");
}

#[test]
fn values_of_several_lines() {
    check("env", "SECRET=«one»\n«two words»\n«Qm9keQ==»\nHOME=/h\nNOTE=a\nb\n");
    check("env | grep TOKEN; echo ---; make", "TOKEN=§\n---\nbuilt\n");
    let environment = [("SECRET", "one\nuser=two\nthe third line")];
    check_in(&environment, "env; make", "SECRET=«one»\n«user=two»\n«the third line»\nbuilt\n");
    check_in(&environment, "env | sort; make", "SECRET=«one»\nTERM=x\n«the third line»\n«user=two»\nbuilt\n");
    check("env -0", "A=1\0TOKEN=§\0B=2\0");
}

#[test]
fn filters_and_line_endings_hide_nothing() {
    check("env | grep -n TOKEN", "12:A_TOKEN=«two words»\r\n");
    check("env | grep TOKEN | cut -d= -f2", "§\n");
    check("env | sed 's/^/  /'", "  A_TOKEN=«two words»\n");
    check("env | sed 's/=/: /'", "A_TOKEN: §\nB: c\n");
    check("env | awk -F= '{print $1, length($2)}'", "A_TOKEN 40\n");
    check("env | cut -d= -f1", "A_TOKEN\nHOME\n");
    assert_eq!(masked_in(&[], "env", b"\x1b[2JA_TOKEN=two words\n", || 3), b"JA_TOKEN=[masked]\n");
    let coloured = b"A_\x1b[01;31m\x1b[KTOKEN\x1b[m\x1b[K=abc\nB=\xff\x1b[m\n";
    assert_eq!(masked_in(&[], "env | grep --color=always T", coloured, || 3), b"A_TOKEN=[masked]\nB=\xff\x1b[m\n");
}

#[test]
fn values_without_a_name() {
    check("gh auth token", "§\n");
    check("gh auth token", "no oauth token found for github.com\n");
    check("gcloud auth print-access-token", "ERROR: (gcloud.auth) No account.\nPlease run:\n\n  $ gcloud auth login\n");
    check("gcloud secrets versions access latest --secret=x", "«a=b c»");
    check("printenv DB_PASSWORD || echo unset", "«it is not a word»\n");
    check("printenv DB_PASSWORD || echo unset", "unset\n");
    check("gh auth token", "zsh: command not found: gh\n");
    check("gh auth token", "/bin/bash: line 1: gh: command not found\n");
    check("glab auth status -t", "gitlab.example.com\n  ✓ Token found: §\n");
    check("printenv HOME", "/h\n");
    check("gh auth token && ls", "«short»\nCargo.toml\nsrc\n");
    check("git status -s; gh auth token; echo \"status $?\"", " M a.rs\n§\nstatus 0\n");
    check("aws ecr get-login-password | docker login --password-stdin r", "Login Succeeded\n");
    check_in(&[("USER", "kim"), ("PASS", "abc")], "ls; printenv USER PASS", "src\nkim\n«abc»\n");
}

#[test]
fn a_file_read_beside_a_listing_stays_exact() {
    let file = format!("token = load()\nurl = 'db://a:b@c'\n  PASSWORD=x\n{}\n", token("ghp_").replace(['«', '»'], ""));
    check("env; cat app.py", &format!("A_TOKEN=§\n{file}"));
    check("docker inspect web; cat app.py", "  \"TOKEN=§\",\nurl = 'db://a:b@c'\n");
    check_in(&[("A_TOKEN", PLANTED)], "cat .env; env", "DB_PASSWORD=dev\nA_TOKEN=old\nA_TOKEN=§\n");
}

#[test]
fn containers() {
    let pretty = "[\n {\n  \"Id\": \"abc\",\n  \"Env\": [\n   \"DB_PASSWORD=«a \\\"b\\\"»\",\n   \"TOKEN=\",\n   \"A=1\"\n  ],\n  \
        \"Cmd\": [\"serve\", \"--password\", \"§\", \"--port\", \"80\"],\n  \"SandboxKey\": \"/var/run/docker/netns/1a\",\n  \
        \"Labels\": {\"api.token\": \"§\", \"cfg\": \"{\\\"secret\\\":\\\"§\\\"}\"},\n  \"Data\": {\"Dir\": \"/x\"}\n }\n]\n";
    check("docker inspect web", pretty);
    check("docker inspect web | jq -c .", &pretty.replace('\n', ""));
    check("docker inspect -f '{{.Config.Env}}' web", "[A=1 PASSWORD=«two words» B=2 TOKEN=§]\n");
    check("docker inspect -f '{{range .Config.Env}}{{println .}}{{end}}' web", "A=1\nPASSWORD=«two words»\n\n");
    check("docker inspect -f '{{.State.Status}}' web", "running\n");
    check(
        "docker compose config",
        "services:\n  db:\n    environment:\n      DB_PASSWORD: §\n      DB_USER: app\n    secrets:\n      - source: db\n",
    );
}

#[test]
fn kubernetes() {
    let yaml = "apiVersion: v1\ndata:\n  name: «YQ==»\n  tls.crt: §\nkind: Secret\nmetadata:\n  annotations:\n    \
        kubectl.kubernetes.io/last-applied-configuration: |\n      «{\"stringData\":{\"a\":\"b\"}}»\n  name: db\ntype: Opaque\n";
    check("kubectl get secret db -o yaml", yaml);
    check(
        "kubectl get secrets -o yaml",
        "items:\n- apiVersion: v1\n  data:\n    url: §\n  kind: Secret\n- data:\n    a: §\n  kind: Secret\n",
    );
    check(
        "kubectl get secret db -o json",
        "{\n \"data\": {\n  \"url\": \"§\"\n },\n \"kind\": \"Secret\",\n \"metadata\": {\"name\": \"db\"}\n}\n",
    );
    check("kubectl get secret db -o yaml | grep -e url -e kind", "  url: §\nkind: Secret\n");
    check("kubectl get secret db -o jsonpath='{.data}'", "{\"url\":\"§\",\"name\":\"§\"}");
    check("kubectl get secret db -o jsonpath='{.data.url}' | base64 -d; echo", "«hunter2»\n");
    check("kubectl get secret db -o go-template='{{.data}}'", "map[a:§ b:§]");
    check("kubectl get secrets -o jsonpath='{.items[*].metadata.name}'", "db tls");
    check("kubectl get secret db -o json | jq '.data | keys'", "[\n  \"password\"\n]\n");
    check("kubectl get secret db -o yaml", "Error from server (NotFound): secrets \"db\" not found\n");
    check("kubectl describe secret db", "Name:  db\nType:  Opaque\n\nData\n====\npassword:  12 bytes\ntoken:      §\n");
    check(
        "kubectl describe pod web",
        "    Environment:\n      DB_PASSWORD:  §\n      API_KEY:      <set to the key 'k' in secret 's'>  Optional: false\n      \
        MODE:  prod\n    SecretName:  db\n    TokenExpirationSeconds:  3607\n",
    );
    check("kubectl get secret db -o yaml", "data:\n  a: |\n    §\n  b: §\nkind: Secret\n");
    check("kubectl describe configmap app", "DB_PASSWORD:\n----\n§\n\nMODE:\n----\nprod\n");
    check("kubectl config view --raw", "- name: kim\n  user:\n    client-key-data: §\n    token: §\n");
}

#[test]
fn other_kubernetes_objects_keep_what_only_refers_to_a_secret() {
    check(
        "kubectl get pod web -o yaml",
        "metadata:\n  annotations:\n    checksum/secret: 9f86d081\nspec:\n  containers:\n  - args:\n    \
        - --password\n    - §\n    env:\n    - name: DB_PASSWORD\n      value: §\n    \
        - name: DB_URL\n      value: db://app:$(DB_PASSWORD)@db\n    \
        - name: API_KEY\n      valueFrom:\n        secretKeyRef:\n          key: api\n          name: db\n",
    );
    check(
        "kubectl get cm app -o yaml",
        "data:\n  API_TOKEN: §\n  app.yaml: |\n    password: ${DB_PASSWORD}\n  mode: prod\n",
    );
    check("kubectl create secret generic db --from-file=a --dry-run=client -o yaml", "data:\n  a: §\nkind: Secret\n");
    let variable = |path: &str| format!("kubectl get pod web -o jsonpath='{{..env[?(@.name==\"API_KEY\")].{path}}}'");
    check(&variable("value"), "§");
    check(&variable("valueFrom.secretKeyRef.key"), "api");
    check("kubectl get pod web -o jsonpath='{.spec.volumes[*].secret.secretName}'", "db");
    check("kubectl get pod web -o json | jq -r '.spec.volumes[] | select(.secret) | .name'", "certs\n");
    check(r#"kubectl get cm app -o json | jq -r '"\(.data.API_TOKEN)/\(.metadata.name)"'"#, "«abc/app»\n");
}

#[test]
fn a_helm_release_shows_its_config_maps_and_not_its_secrets() {
    let manifest = "---\n# Source: shop/templates/db.yaml\nkind: Secret\nmetadata:\n  ownerReferences:\n  \
        - name: a\n    kind: Shop\ndata:\n  url: §\nstringData:\n  app.ini: |\n    «dsn = x»\n\
        ---\nkind: ConfigMap\ndata:\n  mode: prod\n  \
        a.yaml: |\n    ---\n    data:\n      size: 8\n---\ndata: {first: §}\nkind: Secret\n---\nkind: Pod\nspec:\n  \
        args: [--password, §, --port, 80]\n  env:\n  - {name: DB_PASSWORD, value: §}\n  - {name: MODE, value: prod}\n";
    let values = "auth:\n  existingSecret: db\n  password: §\ndata:\n  size: 8Gi\ntls:\n  keyFilename: tls.key\n";
    check("helm get manifest shop", manifest);
    check("helm get values shop", values);
    check("helm get all shop", &format!("NAME: shop\nCOMPUTED VALUES:\n{values}\nHOOKS:\nMANIFEST:\n{manifest}"));
    check("helm get manifest shop | grep -A1 -e ^data -e Map", "kind: ConfigMap\nmetadata:\n--\ndata:\n  url: §\n");
    let resources = r#""resources":{"v1/Secret":[{"data":{"url":"§"},"kind":"Secret"}]}"#;
    check("helm status shop -o json", &format!(r#"{{{resources},"manifest":"{}"}}"#, manifest.replace('\n', "\\n")));
}

#[test]
fn clouds() {
    let get = "aws secretsmanager get-secret-value --secret-id db";
    check(
        get,
        "{\n \"ARN\": \"arn:aws:secretsmanager:r:1:secret:db\",\n \"Name\": \"db\",\n \"SecretString\": \"«{\\\"a\\\":\\\"b\\\"}»\"\n}\n",
    );
    check(&format!("{get} --query SecretString --output text"), "{\"user\":\"§\",\"password\":«1234»}\n");
    check(&format!("{get} --query SecretString"), "\"§\"\n");
    check(&format!("{get} | jq -r .SecretString"), "§\n");
    check(&format!("{get} --query Name --output text"), "db\n");
    check(
        "aws ssm get-parameter --name a",
        "{\"Parameter\": {\"Name\": \"a\", \"Type\": \"SecureString\", \"Value\": \"§\"}}",
    );
    check(
        "aws sts assume-role",
        "{\"Credentials\": {\"SecretAccessKey\": \"§\", \"SessionToken\": \"§\", \"Expiration\": \"2030\"}}",
    );
    check("aws configure export-credentials --format env", "export AWS_SECRET_ACCESS_KEY=§\nexport AWS_REGION=r\n");
    check(
        "aws ecs describe-task-definition",
        "[{\"name\": \"TOKEN\", \"value\": \"§\"}, {\"name\": \"A\", \"value\": \"b\"}]",
    );
    check("az account get-access-token", "{\n  \"accessToken\": \"§\",\n  \"tokenType\": \"Bearer\"\n}\n");
    check("az keyvault secret show -n db --query value -o tsv", "§\n");
    check("az storage account keys list", "[{\"keyName\": \"key1\", \"permissions\": \"FULL\", \"value\": \"§\"}]");
}

#[test]
fn within_a_payload_names_and_numbers_are_secret_too() {
    check("kubectl get secret db -o json | jq '.data | map_values(@base64d)'", "{\n  \"name\": \"§\"\n}\n");
    check("kubectl get secret db -o jsonpath='{.data.config}' | base64 -d", "host: §\nname: §\n");
    check("kubectl get secret db -o yaml | grep name", "  name: «YWRtaW4=»\n  name: db\n");
    let get = "aws secretsmanager get-secret-value --secret-id db";
    check(&format!("{get} | jq '.SecretString | fromjson'"), "{\n  \"name\": \"§\",\n  \"pin\": «9876»\n}\n");
    check(&format!("{get} --query SecretString --output text | jq -r .name"), "§\n");
    check(&format!("{get} --query SecretString --output text | jq keys"), "[\n  \"name\",\n  \"pin\"\n]\n");
    check(&format!("{get} --query '{{s:SecretString,n:Name}}'"), "{\n    \"s\": \"§\",\n    \"n\": \"db\"\n}\n");
}

#[test]
fn templates_keep_the_names() {
    let get = |format: &str| format!("kubectl get secrets -o {format}");
    check(&get(r#"jsonpath='{range .items[*]}{.metadata.name}{"\t"}{.type}{"\n"}{end}'"#), "db\tOpaque\n");
    check(&get(r#"go-template='{{range $k,$v := .data}}{{$k}}{{"\n"}}{{end}}'"#), "password\nurl\n");
    check(&get(r#"go-template='{{range $k,$v := .data}}{{$k}}={{$v}}{{"\n"}}{{end}}'"#), "url=§\n«QUJDRA==»\n");
    check(&get("custom-columns=NAME:.metadata.name,PW:.data.password"), "NAME   PW\ndb     §\n");
    check(&get("kyaml"), "{\n  data: {\n    url: \"§\",\n  },\n  kind: \"Secret\",\n}\n");
    check("kubectl create token ci -o yaml", "spec:\n  expirationSeconds: 3600\nstatus:\n  token: §\n");
}

#[test]
fn a_template_that_fails_prints_the_whole_secret() {
    check(
        "kubectl get secret db -o go-template='{{.data.nope | base64decode}}'",
        "\tobject given to template engine was:\n\t\t«map[data:map[a:YQ==] metadata:map[annotations:map[x:{\"a\":\"b c\"}»\n\
        «] name:db] map[data:map[b:Yg==]]]»\n\nerror: error executing template\n",
    );
    check(
        "kubectl get secrets -o jsonpath='{.items[3].metadata.name}'",
        "\ttemplate was:\n\t\t{.items[3].metadata.name}\n\t\t«map[string]interface {}{\"a\":\"b c\"}»\n",
    );
}

#[test]
fn arguments_and_wrapped_values() {
    check("kubectl describe pod web", "    Args:\n      --password\n      §\n      --port\n      80\n");
    check("docker compose config | grep -A2 SECRET", "  A_SECRET: «one»\n    «two»\n  B_SECRET: |2\n      §\n  C: d\n");
    check("docker compose config | grep -e SECRET -e target", "  A_SECRET: §\n    target: 80\n");
}

#[test]
fn aws_text_whether_an_option_or_the_profile_asks_for_it() {
    for output in ["", "--output text"] {
        check(
            &format!("aws secretsmanager get-secret-value {output}"),
            "arn:aws:secretsmanager:r:1:secret:db-AbCdEf\t2030-01-02T03:04:05+00:00\tdb\t«{\"name\":\"a\",»\n\
            «\"pin\":12}»\t«00ed9e89»\nVERSIONSTAGES\tAWSCURRENT\n",
        );
        check(
            &format!("make; aws ssm get-parameter {output}"),
            "ok\tshop\nPARAMETER\tarn:aws:ssm:r:1:parameter/app/pw\ttext\t/app/pw\tSecureString\t«short»\t1\n",
        );
        check(&format!("aws lambda get-function {output}"), "VARIABLES\t§\t«prod»\nSNAPSTART\tNone\tOff\n");
        check(
            &format!("aws ecs describe-task-definition {output}"),
            "ENVIRONMENT\tAPI_TOKEN\t§\nENVIRONMENT\tMODE\tprod\nSECRETS\tPASSWORD\tarn:aws:ssm:r:1:parameter/pw\n",
        );
    }
    let parameters = "aws ssm get-parameters --output text --query";
    check(&format!("{parameters} 'Parameters[].[Name,Value]'"), "/app/pw\t§\n");
    check(&format!("{parameters} 'Parameters[].{{z:Name,a:Value}}'"), "§\t/app/pw\n");
    check(
        &format!("{parameters} 'Parameters[].Value'"),
        "\naws: [ERROR]: An error occurred (Throttling)\n\n  aws help\n",
    );
    let function = "aws lambda get-function-configuration --output text --query";
    check(&format!("{function} Environment.Variables.DB_PASSWORD"), "§\n");
    check(&format!("{function} Environment.Variables.VAULT_SECRET_ID"), "§\n");
    check(&format!("{function} Environment.Variables.MODE"), "prod\n");
    check(&format!("{function} '[FunctionName,Environment.Variables]'"), "«f»\n§\t«prod»\n");
}

#[test]
fn aws_tables() {
    let table = |rows: &str| format!("-----------\n|  GetIt  |\n{}", rows.replace('=', "+----+----+"));
    check(
        "aws secretsmanager get-secret-value",
        &table("=\n|  Name  |  db |\n|  SecretString|  «{\"a\":»\n«\"b|c\"}»  |\n|  VersionId |  00ed |\n=\n"),
    );
    check(
        "aws lambda get-function --output table",
        &table("=\n||  DB_PASSWORD | MODE   ||\n|=|\n||  §  |  prod  ||\n|=|\n||   SnapStart   ||\n|=|\n"),
    );
    check(
        "aws ecs describe-task-definition --output table",
        &table("=\n|    name    |  value  |\n=\n|  API_TOKEN |  § |\n|  MODE |  prod |\n=\n"),
    );
    check("aws sts get-session-token; cat a.md", "| a | b | c |\n|---|---|---|\n| d | e | f |\n|  g |  h | i |\n");
    let parameters = "aws ssm get-parameters --output table --query";
    check(&format!("{parameters} 'Parameters[].[Name,Value]'"), &table("=\n|  /app/pw |  § |\n=\n"));
    check(&format!("{parameters} 'Parameters[].Value'"), &table("+-----+\n|  § |\n|  «a|b» |\n+-----+\n"));
}

#[test]
fn az_tables_and_tsv_whether_an_option_or_the_settings_ask_for_them() {
    let settings = "az webapp config appsettings list -n shop";
    let table = "Name         SlotSetting    Value\n-----------  -------------  -----\n\
        DB_PASSWORD  False          «Plain»\n\
        API_SECRET   False          «one»\n                            «two»\nAUTH_MODE    False          token\n";
    for output in ["", "-o table"] {
        check(&format!("{settings} {output}"), table);
        check(
            &format!("az ad sp create-for-rbac {output}"),
            "AppId     DisplayName    Password    Tenant\n--------  -------------  ----------  --------\n\
            0b1f6471  ci             §           54826b22\n",
        );
        check(
            &format!("az storage account keys list {output}"),
            "KeyName    Permissions    Value\n---------  -------------  -----\nkey1       FULL           §\n",
        );
    }
    check(&format!("{settings} -o table | grep DB_"), "DB_PASSWORD  False          «Plain»\n");
    check(&format!("{settings} -o tsv"), "DB_PASSWORD\tFalse\t«two words»\nMODE\tFalse\tprod\n");
    check(&format!("{settings} -o tsv --query '[].[value,name]'"), "§\tDB_PASSWORD\nprod\tMODE\n");
    check(&format!("{settings} -o tsv --query '[].name'"), "DB_PASSWORD\nMODE\n");
    check("az keyvault secret show -n db -o table", "Name    Value\n------  -----\n«db      two  spaces»\n");
    let token = "az account get-access-token -o table --query '{t:tenant,a:accessToken}'";
    check(token, "T      A\n-----  ---\n548    §\n");
    check(token, "T      A\n-----  ---\n«54826  abc»\n");
    let renamed = format!("{settings} --query '[].{{n:name,v:value}}'");
    check(&renamed, r#"[{"n": "DB_PASSWORD", "v": "§"}, {"n": "MODE", "v": "prod"}]"#);
    check(&renamed, r#"[{"v": "«prod»", "n": "MODE"}, {"v": "§", "n": "DB_PASSWORD"}]"#);
    check("az keyvault secret show -n db --query value -o tsv", "«Correct  Horse»\n");
    check("az keyvault secret show -n db -o yaml", "name: db\nvalue: |\n  «Correct  Horse»\n");
    check(
        "az keyvault secret show -n db -o table; az cosmosdb keys list -o table; az keyvault secret show -n db",
        "Name    Value\n------  -----\ndb      §\nPrimaryKey  «SecondaryKey»\n----------  ------------\n§  §\n\
        {\n  \"value\": \"«a  b»\"\n}\n",
    );
    check("az webapp deployment list-publishing-profiles -o tsv", "«MSDeploy»\t§\n");
}

#[test]
fn a_line_of_any_length_is_masked() {
    let long = format!("SECRET={}\nA=1\n", "ab ".repeat(1 << 20));
    assert_eq!(masked_in(&[], "env", long.as_bytes(), || 70_000), b"SECRET=[masked]\nA=1\n");
    let json = |value| format!("[{}\"\"]", format!("\"A={}\",\"TOKEN={value}\",", "x".repeat(99)).repeat(20_000));
    assert!(masked_in(&[], "docker inspect a", json(PLANTED).as_bytes(), || 70_000) == json("[masked]").as_bytes());
}

#[test]
fn no_input_panics() {
    let parts = [
        "\"",
        "'",
        "\\",
        "=",
        ":",
        ": ",
        "\n",
        " ",
        "é",
        "TOKEN",
        "data",
        "- ",
        "{",
        "[",
        "}",
        "://",
        "@",
        "$",
        "\x1b[",
        "\r",
        "\t",
        "map[",
        "|",
        "|  ",
        "\n+---+\n",
        "-----BEGIN PRIVATE KEY-----",
        "export ",
    ];
    let mut dice = Dice(11);
    for command in [
        "set",
        "env | sort",
        "kubectl get secret a -o yaml | grep a",
        "docker inspect a",
        "gh auth token",
        "aws ssm get-parameter --query [Name,Value]",
    ] {
        let output: String = (0..40_000).map(|_| parts[dice.below(parts.len())]).collect();
        let lines = |bytes: &[u8]| bytes.iter().filter(|byte| **byte == b'\n').count();
        assert_eq!(lines(&masked_in(&[], command, output.as_bytes(), || 4_096)), lines(output.as_bytes()));
    }
}
