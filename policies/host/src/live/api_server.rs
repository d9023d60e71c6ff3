use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

use super::{Daemon, free_port, output, path_from, run};
use crate::{Json, in_repository, json, text};

/// The account that deploy/rbac.yaml binds.
pub const POLICY_SERVER_ACCOUNT: &str = "policy-server";

/// With the CRDs of `$CRDS` and the RBAC that ships.
pub struct ApiServer {
    daemons: Vec<Daemon>,
    folder: TempDir,
    url: String,
    token: String,
}

impl ApiServer {
    pub fn start() -> Self {
        let port = free_port();
        let mut server = Self {
            daemons: Vec::new(),
            folder: TempDir::new().unwrap(),
            url: format!("https://127.0.0.1:{port}"),
            token: format!("{:x}", RandomState::new().hash_one(port)),
        };
        run(
            server.command("openssl").args(
                "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=loopback -keyout tls.key -out tls.crt \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
                    .split_whitespace(),
            ),
            "",
        );
        fs::write(server.file("tokens.csv"), format!("{},admin,admin,system:masters\n", server.token))
            .unwrap();
        server.write_kubeconfig("admin", &server.token);

        let [clients, peers] = [free_port(), free_port()].map(|port| format!("http://127.0.0.1:{port}"));
        let etcd = server.daemon("etcd", &format!(
            "--data-dir=etcd --unsafe-no-fsync --listen-client-urls={clients} --advertise-client-urls={clients} \
             --listen-peer-urls={peers} --initial-advertise-peer-urls={peers} --initial-cluster=default={peers}"
        ));
        let mut api = server.daemon("kube-apiserver", &format!(
            "--etcd-servers={clients} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port} \
             --endpoint-reconciler-type=none --tls-cert-file=tls.crt --tls-private-key-file=tls.key \
             --token-auth-file=tokens.csv --authorization-mode=RBAC --service-cluster-ip-range=10.0.0.0/24 \
             --service-account-issuer=netfit --service-account-key-file=tls.key --service-account-signing-key-file=tls.key"
        ));
        api.wait_until("kube-apiserver", || server.try_kubectl("get --raw /readyz", "").status.success());
        server.daemons = vec![api, etcd];

        run(server.command("kubectl").args(["create", "--validate=false", "-f"]).arg(path_from("CRDS")), "");
        server.kubectl("wait --for=condition=Established crd --all --timeout=120s", "");
        server.kubectl("create namespace kubewarden", "");
        server
            .kubectl("create -f -", &fs::read_to_string(in_repository("policies/deploy/rbac.yaml")).unwrap());
        server.add_account(POLICY_SERVER_ACCOUNT);
        server
    }

    fn daemon(&self, program: &str, flags: &str) -> Daemon {
        Daemon::start(
            self.command(program).args(flags.split_whitespace()),
            &self.file(&format!("{program}.log")),
        )
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs in this server's folder, and sees none of the user's own configuration or proxies.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", self.folder.path()).env("KUBECONFIG", self.file("admin"));
        command
    }

    /// Makes a service account in `kubewarden`, and a kubeconfig of the same name.
    pub fn add_account(&self, name: &str) {
        self.kubectl(&format!("-n kubewarden create serviceaccount {name}"), "");
        self.write_kubeconfig(name, self.kubectl(&format!("-n kubewarden create token {name}"), "").trim());
    }

    fn write_kubeconfig(&self, name: &str, token: &str) {
        let config = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": name,
            "clusters": [{"name": name, "cluster": {"server": self.url, "tls-server-name": "127.0.0.1", "certificate-authority": self.file("tls.crt")}}],
            "users": [{"name": name, "user": {"token": token}}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        });
        fs::write(self.file(name), config.to_string()).unwrap();
    }

    pub fn try_kubectl(&self, arguments: &str, input: &str) -> Output {
        output(self.command("kubectl").args(arguments.split_whitespace()), input)
    }

    pub fn kubectl(&self, arguments: &str, input: &str) -> String {
        run(self.command("kubectl").args(arguments.split_whitespace()), input)
    }

    /// Creates objects over this many connections at once, and returns how many were stored.
    pub fn create_in_parallel(&self, objects: &[Json], connections: usize) -> usize {
        let transfer = |object: &Json| {
            let (version, namespace) = (text(&object["apiVersion"]), text(&object["metadata"]["namespace"]));
            let url = format!(
                "{}/apis/{version}/namespaces/{namespace}/{}s",
                self.url,
                text(&object["kind"]).to_lowercase()
            );
            let (body, token) = (Json::from(object.to_string()), &self.token);
            format!(
                "url={url}\njson={body}\noauth2-bearer={token}\ncacert=tls.crt\noutput=/dev/null\nwrite-out=\"%{{http_code}}\\n\"\n"
            )
        };
        let transfers: Vec<String> = objects.iter().map(transfer).collect();
        let flags = format!("--silent --parallel --parallel-max {connections} --config -");
        let statuses = run(self.command("curl").args(flags.split(' ')), &transfers.join("next\n"));
        statuses.lines().filter(|status| *status == "201").count()
    }
}
