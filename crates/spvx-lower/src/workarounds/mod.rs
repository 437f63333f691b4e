//! Rewrites of code that is right, but that FXC or DXC would compile wrongly. Each file names the fault and its test.

pub(crate) mod dxc_shifts;
pub(crate) mod fxc_booleans;
pub(crate) mod fxc_breaks;
pub(crate) mod fxc_comparisons;
pub(crate) mod fxc_folding;
pub(crate) mod fxc_interleaving;
pub(crate) mod fxc_overwrites;
pub(crate) mod fxc_pairs;
pub(crate) mod fxc_single_trips;
pub(crate) mod fxc_twin_jumps;
