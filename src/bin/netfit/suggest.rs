//! `netfit suggest`

use anyhow::{Result, ensure};
use netfit::api::{self, ClusterRequest, Input, IpsRequest, SubnetsRequest};
use netfit::report::{self, safe};

use crate::args::{Format, Suggest, Taken};
use crate::console::Console;
use crate::{inputs, walk};

pub fn run(what: Suggest, console: &Console) -> Result<()> {
    let (Suggest::Subnets { taken, .. } | Suggest::Ips { taken, .. } | Suggest::Cluster { taken, .. }) =
        &what;
    let (format, avoid) = (taken.output.format, taken.avoid.clone());
    let Input { files, inventories, variables, config, .. } = read(taken, console)?;
    let unchecked = match what {
        Suggest::Subnets { within, provider, sizes: subnets, .. } => {
            let request =
                SubnetsRequest { within, subnets, provider, avoid, files, inventories, variables, config };
            let proposal = api::suggest_subnets(&request)?;
            console.answer(format, &proposal, report::subnets)?;
            proposal.unchecked
        }
        Suggest::Ips { subnet, count, provider, network, .. } => {
            let request =
                IpsRequest { subnet, count, provider, network, avoid, files, inventories, variables, config };
            let proposal = api::suggest_ips(&request)?;
            console.answer(format, &proposal, report::ips)?;
            proposal.unchecked
        }
        Suggest::Cluster { name, provider, nodes, within, dual_stack, .. } => {
            let request = ClusterRequest {
                name,
                provider,
                nodes,
                within,
                dual_stack,
                avoid,
                files,
                inventories,
                variables,
                config,
            };
            let proposal = api::suggest_cluster(&request)?;
            console.answer(format, &proposal, |proposal| safe::block(&proposal.manifests))?;
            proposal.unchecked
        }
    };
    if matches!(format, Format::Human) && !unchecked.is_empty() {
        console.remark(&format!(
            "\n{}What is unchecked may hold these addresses too.\n",
            report::unchecked(&unchecked)
        ));
    }
    Ok(())
}

fn read(taken: &Taken, console: &Console) -> Result<Input> {
    let facts = inputs::of_facts(&taken.facts, &taken.from)?;
    let files = walk::read(&walk::find(&walk::roots(&taken.from), console), console);
    ensure!(
        !console.is_troubled(),
        "nothing is suggested, since what could not be read may hold the same addresses"
    );
    Ok(Input { files, ..facts })
}
