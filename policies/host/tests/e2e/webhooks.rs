//! Registers a policy with the API server, as Kubewarden's controller would.

use netfit_policy_host::live::{ApiServer, PolicyServer, run};
use netfit_policy_host::{Json, json};

pub fn register(api: &ApiServer, server: &PolicyServer, id: &str, spec: &Json) {
    let authority = run(api.command("openssl").args(["base64", "-A", "-in", "tls.crt"]), "");
    let sort = if spec["mutating"] == true { "Mutating" } else { "Validating" };
    let configuration = json!({
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": format!("{sort}WebhookConfiguration"),
        "metadata": {"name": id},
        "webhooks": [{
            "name": format!("{id}.kubewarden.admission"),
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": 30,
            "clientConfig": {"url": format!("https://127.0.0.1:{}/validate/{id}", server.port), "caBundle": authority.trim()},
            "rules": spec["rules"],
            "matchConditions": spec["matchConditions"],
            "failurePolicy": spec["failurePolicy"],
        }],
    });
    api.kubectl("create -f -", &configuration.to_string());
}
