use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;

use super::{ApiServer, Daemon, free_port, path_from};
use crate::{Json, in_repository, json, yaml_documents};

/// The `spec` of a ClusterAdmissionPolicy in deploy/.
pub fn shipped(name: &str) -> Json {
    let text = fs::read_to_string(in_repository(&format!("policies/deploy/{name}.yaml"))).unwrap();
    yaml_documents(&text).unwrap()[0]["spec"].take()
}

/// The entry of policies.yml that Kubewarden's controller makes of such a spec.
pub fn deployed(spec: &Json, module: &Path) -> Json {
    json!({
        "module": format!("file://{}", module.display()),
        "policyMode": spec["mode"],
        "allowedToMutate": spec["mutating"],
        "settings": spec["settings"],
        "timeoutEvalSeconds": spec["timeoutEvalSeconds"],
        "contextAwareResources": spec["contextAwareResources"],
        "hostCapabilities": ["*"],
    })
}

pub struct PolicyServer {
    _daemon: Daemon,
    pub port: u16,
}

impl PolicyServer {
    /// Runs as a service account of `api`. An API server calls webhooks only over TLS.
    pub fn start(api: &ApiServer, account: &str, policies: &Json, tls: bool) -> Self {
        let (port, readiness) = (free_port(), free_port());
        fs::write(api.file(&format!("{port}.yml")), policies.to_string()).unwrap();
        // Without a trust configuration it would fetch Sigstore's.
        fs::write(api.file("trust.json"), "{}").unwrap();
        let flags = format!(
            "--policies {port}.yml --addr 127.0.0.1 --port {port} --readiness-probe-port {readiness} \
             --sigstore-trust-config trust.json --log-level warn {}",
            if tls { "--cert-file tls.crt --key-file tls.key" } else { "" }
        );
        let mut command = api.command(path_from("POLICY_SERVER"));
        command.args(flags.split_whitespace()).env("KUBECONFIG", api.file(account));
        let mut daemon = Daemon::start(&mut command, &api.file(&format!("{port}.log")));
        daemon.wait_until("policy-server", || TcpStream::connect(("127.0.0.1", readiness)).is_ok());
        Self { _daemon: daemon, port }
    }

    pub fn connect(&self) -> Connection {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
        Connection(BufReader::new(stream))
    }
}

/// Plain HTTP on a bare socket: a client library's own time would hide the difference between two policies.
pub struct Connection(BufReader<TcpStream>);

impl Connection {
    pub fn encode(route: &str, request: &Json) -> Vec<u8> {
        let body =
            json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
                .to_string();
        let head =
            format!("Host: loopback\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        format!("POST {route} HTTP/1.1\r\n{head}\r\n\r\n{body}").into_bytes()
    }

    pub fn exchange(&mut self, message: &[u8]) -> Vec<u8> {
        self.0.get_mut().write_all(message).unwrap();
        let headers = (&mut self.0).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let length = headers
            .filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok())
            .fold(0, usize::max);
        let mut body = vec![0; length];
        self.0.read_exact(&mut body).unwrap();
        body
    }

    /// The AdmissionResponse.
    pub fn review(&mut self, route: &str, request: &Json) -> Json {
        let body = self.exchange(&Self::encode(route, request));
        serde_json::from_slice::<Json>(&body).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&body)))
            ["response"]
            .take()
    }
}
