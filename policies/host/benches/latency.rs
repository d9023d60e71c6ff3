//! The latency of requests to a real policy-server, one at a time, printed as Markdown tables.

use std::time::{Duration, Instant};

use netfit_policy_host::fixtures::{Family, NETWORK};
use netfit_policy_host::live::{
    ApiServer, Connection, POLICY_SERVER_ACCOUNT, PolicyServer, deployed, path_from, shipped,
};
use netfit_policy_host::{Edit, Json, json, module_path, requests};

const NAMESPACE: &str = "fleet";

/// Sorted times for each route. The routes take turns, so that a noisy moment costs them alike.
fn measure(
    connection: &mut Connection,
    routes: &[&str],
    request: &Json,
    rounds: usize,
) -> Vec<Vec<Duration>> {
    for route in routes.iter().cycle().take(routes.len() * 10) {
        let response = connection.review(route, request);
        assert!(response["allowed"] == true && response["warnings"].is_null(), "{route}: {response}");
    }
    let messages: Vec<_> = routes.iter().map(|route| Connection::encode(route, request)).collect();
    let mut times = vec![Vec::new(); routes.len()];
    for _ in 0..rounds {
        for (message, times) in messages.iter().zip(&mut times) {
            let start = Instant::now();
            connection.exchange(message);
            times.push(start.elapsed());
        }
    }
    times.iter_mut().for_each(|times| times.sort());
    times
}

fn milliseconds(sorted: &[Duration], percentile: usize) -> f64 {
    sorted[(sorted.len() * percentile).div_ceil(100) - 1].as_secs_f64() * 1e3
}

fn family(position: usize) -> Family {
    Family::new(NAMESPACE, &format!("c{position:04}"), position)
}

fn object_alone(connection: &mut Connection) {
    println!("\n| Object alone | Does nothing, median ms | netfit, median ms | Ratio |\n|---|---|---|---|");
    let Family { cluster, infrastructure, workers, .. } = family(0);
    let name = |object: &Json| format!("Create {}", netfit_policy_host::text(&object["kind"]));
    let creates =
        [&infrastructure, &cluster, &workers].map(|object| (name(object), requests::create(object)));
    // A delete is parsed and then admitted, which shows the cost of all but the rules.
    for (name, request) in
        creates.into_iter().chain([("Delete AzureCluster".into(), requests::delete(&infrastructure))])
    {
        let times = measure(connection, &["/validate/nothing", "/validate/alone"], &request, 4000);
        let (nothing, netfit) = (milliseconds(&times[0], 50), milliseconds(&times[1], 50));
        println!("| {name} | {nothing:.3} | {netfit:.3} | {:.2} |", netfit / nothing);
    }
}

fn with_lookups(connection: &mut Connection, stored: usize) {
    let (old, new) = (family(3), family(1000));
    let covering = new.infrastructure.with(NETWORK, ["10.0.0.0/8"]);
    let rows = [
        ("Scale a MachineDeployment", "connected", requests::scale(&old.workers, 20, 30)),
        (
            "Create an AzureCluster, all clusters in one routing domain",
            "connected",
            requests::create(&new.infrastructure),
        ),
        ("Create an AzureCluster that overlaps all, none connected", "separate", requests::create(&covering)),
        ("Allocate", "allocate", requests::create(&new.defaulted())),
    ];
    for (name, policy, request) in rows {
        let times = &measure(connection, &[&format!("/validate/{policy}")], &request, 1000)[0];
        println!("| {name} | {stored} | {:.1} | {:.1} |", milliseconds(times, 50), milliseconds(times, 99));
    }
}

fn main() {
    let validate = shipped("validate").with("mode", "protect");
    let alone = validate
        .with("settings", json!({"admission": {"objectAlone": true}}))
        .with("contextAwareResources", json!([]));
    let connected = validate.with("settings.routingDomains", json!([{"name": "all", "clusters": ["*"]}]));
    let policies = json!({
        "nothing": deployed(&alone.with("settings", json!({})), &path_from("BASELINE")),
        "alone": deployed(&alone, &module_path()),
        "connected": deployed(&connected, &module_path()),
        "separate": deployed(&validate, &module_path()),
        "allocate": deployed(&shipped("allocate"), &module_path()),
    });
    let api = ApiServer::start();
    api.kubectl(&format!("create namespace {NAMESPACE}"), "");
    let server = PolicyServer::start(&api, POLICY_SERVER_ACCOUNT, &policies, false);
    println!("Module: {} bytes", module_path().metadata().unwrap().len());
    object_alone(&mut server.connect());

    println!("\n| Request | Clusters stored | Median ms | p99 ms |\n|---|---|---|---|");
    for positions in [0..10, 10..1000] {
        let objects: Vec<Json> = positions.clone().flat_map(|position| family(position).objects()).collect();
        assert_eq!(api.create_in_parallel(&objects, 8), objects.len());
        with_lookups(&mut server.connect(), positions.end);
    }
}
