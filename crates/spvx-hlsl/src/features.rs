//! The one table of what not every shader model has.

use crate::Printer;

macro_rules! features {
    ($($name:ident $description:literal: $model:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Feature { $($name),* }

        const TABLE: &[(&str, u8)] = &[$(($description, $model)),*];
    };
}

features! {
    NonUniform "non-uniform indices": 51,
    StencilExport "stencil export": 51,
    Int64 "64-bit integers": 60,
    Waves "subgroup operations": 60,
    HelperLanes "a test for helper lanes": 60,
    Multiview "multiview": 61,
    Barycentrics "barycentrics": 61,
    Types16 "16-bit types": 62,
    ShadingRate "shading rates": 64,
    Atomics64 "64-bit atomics": 66,
    ComputeDerivatives "derivatives in compute shaders": 66,
    IntegerSampling "sampling of integer textures": 67,
    ComparisonLevel "comparison at a level other than 0": 67,
    MultisampleStorage "multisampled storage images": 67,
    VariableOffsets "sampling offsets that are not constant": 67,
    ComparisonGradients "comparison with gradients or a bias": 68,
}

pub(crate) fn is_available(p: &Printer<'_>, feature: Feature) -> bool {
    p.dialect.model >= TABLE[feature as usize].1
}

/// Refuses the instruction in hand unless the model has the feature.
pub(crate) fn require(p: &mut Printer<'_>, feature: Feature) {
    if !is_available(p, feature) {
        let (description, model) = TABLE[feature as usize];
        p.refuse(format!("the target lacks {description}"), Some(format!("needs hlsl{model} or later")));
    }
}
