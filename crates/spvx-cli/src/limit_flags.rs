//! The flag that says how much a module may ask for.

use spvx::{Limit, Limits};

#[derive(clap::Args)]
pub struct LimitFlags {
    #[arg(long, value_name = "NAME=N", value_parser = setting, help = help())]
    limit: Vec<(Limit, u32)>,
}

impl LimitFlags {
    pub fn get(&self) -> Limits {
        self.limit.iter().fold(Limits::new(), |limits, &(limit, value)| limits.with(limit, value))
    }
}

fn help() -> String {
    let defaults: Vec<_> = Limit::ALL.iter().map(|&limit| format!("{limit}={}", Limits::new().get(limit))).collect();
    format!("Raise or lower a limit on modules; may be repeated. The defaults are {}", defaults.join(", "))
}

fn setting(text: &str) -> Result<(Limit, u32), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=N")?;
    let limit = name.trim().parse::<Limit>().map_err(|error| error.to_string())?;
    Ok((limit, value.trim().parse().map_err(|_| format!("N has to be a whole number from 0 to {}", u32::MAX))?))
}
