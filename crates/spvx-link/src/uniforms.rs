//! Finds the resources that several stages declare alike, which OpenGL is to see as one.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use spvx_ir::{Global, Qualifiers};
use spvx_lower::interface::Resource;

use crate::Lowered;
use crate::shapes::Shapes;

/// The qualifiers that show in a resource's declaration, and so have to agree between stages.
const DECLARED: Qualifiers = Qualifiers::COHERENT
    .union(Qualifiers::VOLATILE)
    .union(Qualifiers::RESTRICT)
    .union(Qualifiers::NON_WRITABLE)
    .union(Qualifiers::NON_READABLE)
    .union(Qualifiers::EXTERNAL);

/// The position of a stage, and of a resource in it.
pub(crate) type Declaration = (usize, usize);

/// Every resource, in groups that have at most one from each stage.
pub(crate) fn group(stages: &[Lowered]) -> Vec<Vec<Declaration>> {
    let mut groups: Vec<Vec<Declaration>> = Vec::new();
    let mut by_place = FxHashMap::<_, Vec<usize>>::default();
    for (stage, lowered) in stages.iter().enumerate() {
        let earlier = groups.len();
        for declaration in (0..lowered.program.resources.len()).map(|index| (stage, index)) {
            let candidates = by_place.entry(place(stages, declaration)).or_default();
            let takes = |&&group: &&usize| {
                groups[group].iter().all(|&(other, _)| other != stage)
                    && are_alike(stages, groups[group][0], declaration)
            };
            match candidates.iter().take_while(|&&group| group < earlier).find(takes) {
                Some(&group) => groups[group].push(declaration),
                None => {
                    candidates.push(groups.len());
                    groups.push(vec![declaration]);
                }
            }
        }
    }
    groups
}

pub(crate) fn resource(stages: &[Lowered], (stage, index): Declaration) -> (&Resource, &Global) {
    let resource = &stages[stage].program.resources[index];
    (resource, stages[stage].module.global(resource.variable).expect("a resource is a module-scope variable"))
}

/// What a host knows a resource by.
fn place(stages: &[Lowered], declaration: Declaration) -> impl Eq + Hash {
    let (own, Global { attributes, .. }) = resource(stages, declaration);
    let module = &stages[declaration.0].module;
    // A uniform of an OpenGL module has no descriptor, and is known by its location or else by its name.
    let goes_by_name = own.kind == spvx_ir::ResourceKind::PlainUniform && own.descriptor.is_none();
    let name = (goes_by_name && attributes.location.is_none()).then(|| module.text(module[own.variable].name));
    (own.descriptor, own.supplied, own.slot, attributes.location, name)
}

fn are_alike(stages: &[Lowered], left: Declaration, right: Declaration) -> bool {
    let key = |declaration: Declaration| {
        let (own, Global { attributes, .. }) = resource(stages, declaration);
        (own.kind, own.form, attributes.qualifiers & DECLARED)
    };
    let ty = |declaration| resource(stages, declaration).1.ty;
    key(left) == key(right)
        && Shapes::new(&stages[left.0].module, &stages[right.0].module).are_same(ty(left), ty(right))
}
