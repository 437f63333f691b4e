//! The partners of task and ray-tracing shaders, which are the files in `stock/`.

use super::Partner;
use crate::job::TARGET_SIZE;
use crate::reflect::Number;
use crate::scene::Region;
use crate::scene::inputs::words;
use crate::stage::Stage;

/// Where `trace.rgen` finds the acceleration structure.
pub const SCENE_BINDING: u32 = 30;

const MESH_WORKGROUPS: usize = 64;

const RAY_STAGES: [(Stage, &str); 6] = [
    (Stage::RayGeneration, include_str!("../../stock/trace.rgen")),
    (Stage::Intersection, include_str!("../../stock/trace.rint")),
    (Stage::AnyHit, include_str!("../../stock/trace.rahit")),
    (Stage::ClosestHit, include_str!("../../stock/trace.rchit")),
    (Stage::Miss, include_str!("../../stock/trace.rmiss")),
    (Stage::Callable, include_str!("../../stock/trace.rcall")),
];

pub fn after_task() -> [Partner; 1] {
    [Partner::Stock(Stage::Mesh, include_str!("../../stock/collect.mesh"))]
}

pub fn task_region() -> Region {
    let label = "the mesh workgroups (a count, then 8 words each: the payload, the ID and 1)";
    Region::zeroed(label.into(), words(1 + 8 * MESH_WORKGROUPS, |_| Number::Integer))
}

/// Every ray-tracing stage but `tested`.
pub fn ray_stages(tested: Stage) -> impl Iterator<Item = Partner> {
    let others = RAY_STAGES.into_iter().filter(move |&(stage, _)| stage != tested);
    others.map(|(stage, source)| Partner::Stock(stage, source))
}

pub fn ray_region() -> Region {
    let label = "the rays (8 floats each: the payload, then the callable data)";
    Region::zeroed(label.into(), words(8 * (TARGET_SIZE * TARGET_SIZE) as usize, |_| Number::Float))
}
