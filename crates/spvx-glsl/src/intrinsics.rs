//! The instructions of further stages and of extensions, each of which is one built-in function.

use spirv::Scope;
use spvx_emit::{Precedence, Symbol};
use spvx_ir::{Op, Type, Value};

use crate::features::Feature;
use crate::target::require;
use crate::{Printer, rays};

/// Lists each operation's function, and then a template of its arguments if they are not just its operands. In a
/// template, `%` is the result of a function that gives it through an argument.
macro_rules! intrinsics {
    ($($feature:ident { $($op:ident $name:literal $($arguments:literal)?,)* })*) => {
        fn describe(op: Op) -> Option<(&'static str, &'static str, Feature)> {
            match op {
                $($(Op::$op => Some(($name, concat!($($arguments)?), Feature::$feature)),)*)*
                _ => None,
            }
        }

        #[test]
        fn no_variable_gets_the_name_of_an_intrinsic() {
            $($(assert!(spvx_words::GLSL.kind($name).is_some(), "`{}` belongs in spvx-words", $name);)*)*
        }
    };
}

intrinsics! {
    Geometry { EmitVertex "EmitVertex", EndPrimitive "EndPrimitive", }
    Streams { EmitStreamVertex "EmitStreamVertex", EndStreamPrimitive "EndStreamPrimitive", }
    Mesh { SetMeshOutputsEXT "SetMeshOutputsEXT", EmitMeshTasksEXT "EmitMeshTasksEXT" "($0, $1, $2)", }
    MeshNv {
        WritePackedPrimitiveIndices4x8NV "writePackedPrimitiveIndices4x8NV",
    }
    RayTracing {
        TraceRayKHR "traceRayEXT",
        ExecuteCallableKHR "executeCallableEXT",
        ReportIntersectionKHR "reportIntersectionEXT",
        IgnoreIntersectionKHR "ignoreIntersectionEXT",
        TerminateRayKHR "terminateRayEXT",
    }
    RayQuery {
        RayQueryInitializeKHR "rayQueryInitializeEXT",
        RayQueryTerminateKHR "rayQueryTerminateEXT",
        RayQueryConfirmIntersectionKHR "rayQueryConfirmIntersectionEXT",
        RayQueryGenerateIntersectionKHR "rayQueryGenerateIntersectionEXT",
        RayQueryProceedKHR "rayQueryProceedEXT",
        RayQueryGetRayTMinKHR "rayQueryGetRayTMinEXT",
        RayQueryGetRayFlagsKHR "rayQueryGetRayFlagsEXT",
        RayQueryGetWorldRayDirectionKHR "rayQueryGetWorldRayDirectionEXT",
        RayQueryGetWorldRayOriginKHR "rayQueryGetWorldRayOriginEXT",
        RayQueryGetIntersectionCandidateAABBOpaqueKHR "rayQueryGetIntersectionCandidateAABBOpaqueEXT",
        RayQueryGetIntersectionTypeKHR "rayQueryGetIntersectionTypeEXT",
        RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
            "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT",
        RayQueryGetIntersectionInstanceCustomIndexKHR "rayQueryGetIntersectionInstanceCustomIndexEXT",
        RayQueryGetIntersectionInstanceIdKHR "rayQueryGetIntersectionInstanceIdEXT",
        RayQueryGetIntersectionGeometryIndexKHR "rayQueryGetIntersectionGeometryIndexEXT",
        RayQueryGetIntersectionPrimitiveIndexKHR "rayQueryGetIntersectionPrimitiveIndexEXT",
        RayQueryGetIntersectionTKHR "rayQueryGetIntersectionTEXT",
        RayQueryGetIntersectionBarycentricsKHR "rayQueryGetIntersectionBarycentricsEXT",
        RayQueryGetIntersectionFrontFaceKHR "rayQueryGetIntersectionFrontFaceEXT",
        RayQueryGetIntersectionObjectRayDirectionKHR "rayQueryGetIntersectionObjectRayDirectionEXT",
        RayQueryGetIntersectionObjectRayOriginKHR "rayQueryGetIntersectionObjectRayOriginEXT",
        RayQueryGetIntersectionObjectToWorldKHR "rayQueryGetIntersectionObjectToWorldEXT",
        RayQueryGetIntersectionWorldToObjectKHR "rayQueryGetIntersectionWorldToObjectEXT",
    }
    PositionFetch {
        RayQueryGetIntersectionTriangleVertexPositionsKHR
            "rayQueryGetIntersectionTriangleVertexPositionsEXT" "($0, bool($1), %)",
    }
    Clusters {
        RayQueryGetIntersectionClusterIdNV "rayQueryGetIntersectionClusterIdNV",
        HitObjectGetClusterIdNV "hitObjectGetClusterIdNV",
    }
    HitObjects {
        HitObjectTraceRayNV "hitObjectTraceRayNV",
        HitObjectRecordHitNV "hitObjectRecordHitNV",
        HitObjectRecordHitWithIndexNV "hitObjectRecordHitWithIndexNV",
        HitObjectRecordMissNV "hitObjectRecordMissNV",
        HitObjectRecordEmptyNV "hitObjectRecordEmptyNV",
        HitObjectExecuteShaderNV "hitObjectExecuteShaderNV",
        HitObjectGetAttributesNV "hitObjectGetAttributesNV",
        HitObjectIsEmptyNV "hitObjectIsEmptyNV",
        HitObjectIsHitNV "hitObjectIsHitNV",
        HitObjectIsMissNV "hitObjectIsMissNV",
        HitObjectGetRayTMinNV "hitObjectGetRayTMinNV",
        HitObjectGetRayTMaxNV "hitObjectGetRayTMaxNV",
        HitObjectGetWorldRayOriginNV "hitObjectGetWorldRayOriginNV",
        HitObjectGetWorldRayDirectionNV "hitObjectGetWorldRayDirectionNV",
        HitObjectGetObjectRayOriginNV "hitObjectGetObjectRayOriginNV",
        HitObjectGetObjectRayDirectionNV "hitObjectGetObjectRayDirectionNV",
        HitObjectGetObjectToWorldNV "hitObjectGetObjectToWorldNV",
        HitObjectGetWorldToObjectNV "hitObjectGetWorldToObjectNV",
        HitObjectGetInstanceCustomIndexNV "hitObjectGetInstanceCustomIndexNV",
        HitObjectGetInstanceIdNV "hitObjectGetInstanceIdNV",
        HitObjectGetGeometryIndexNV "hitObjectGetGeometryIndexNV",
        HitObjectGetPrimitiveIndexNV "hitObjectGetPrimitiveIndexNV",
        HitObjectGetHitKindNV "hitObjectGetHitKindNV",
        HitObjectGetShaderBindingTableRecordIndexNV "hitObjectGetShaderBindingTableRecordIndexNV",
        HitObjectGetShaderRecordBufferHandleNV "hitObjectGetShaderRecordBufferHandleNV",
        ReorderThreadWithHitObjectNV "reorderThreadNV",
        ReorderThreadWithHintNV "reorderThreadNV",
    }
    CooperativeMatrix {
        CooperativeMatrixLoadKHR "coopMatLoad" "(%, @, $2, int($1))",
        CooperativeMatrixStoreKHR "coopMatStore" "($1, @, $3, int($2))",
        CooperativeMatrixMulAddKHR "coopMatMulAdd",
    }
    NvMatrices {
        CooperativeMatrixLoadNV "coopMatLoadNV" "(%, @, $1, $2)",
        CooperativeMatrixStoreNV "coopMatStoreNV" "($1, @, $2, $3)",
        CooperativeMatrixMulAddNV "coopMatMulAddNV",
    }
    CooperativeMatrix2 { CooperativeMatrixTransposeNV "coopMatTransposeNV" "(%, $0)", }
    CooperativeVector {
        CooperativeVectorLoadNV "coopVecLoadNV" "(%, $0, $1)",
        CooperativeVectorStoreNV "coopVecStoreNV" "($2, $0, $1)",
        CooperativeVectorReduceSumAccumulateNV "coopVecReduceSumAccumulateNV" "($2, $0, $1)",
        CooperativeVectorOuterProductAccumulateNV "coopVecOuterProductAccumulateNV" "($2, $3, $0, $1, $6, $4, $5)",
        CooperativeVectorMatrixMulNV "coopVecMatMulNV" "(%, $0, $1, $2, $3, $4, $5, $6, $7, $8, $9)",
        CooperativeVectorMatrixMulAddNV "coopVecMatMulAddNV" "(%, $0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $a, $b, $c)",
    }
    Tensors {
        TensorReadARM "tensorReadARM" "($0, $1, %)",
        TensorWriteARM "tensorWriteARM",
        TensorQuerySizeARM "tensorSizeARM",
    }
    Sparse { ImageSparseTexelsResident "sparseTexelsResidentARB", }
    ImageProcessing {
        ImageSampleWeightedQCOM "textureWeightedQCOM",
        ImageBoxFilterQCOM "textureBoxFilterQCOM",
        ImageBlockMatchSSDQCOM "textureBlockMatchSSDQCOM",
        ImageBlockMatchSADQCOM "textureBlockMatchSADQCOM",
    }
    ImageProcessing2 {
        ImageBlockMatchWindowSSDQCOM "textureBlockMatchWindowSSDQCOM",
        ImageBlockMatchWindowSADQCOM "textureBlockMatchWindowSADQCOM",
        ImageBlockMatchGatherSSDQCOM "textureBlockMatchGatherSSDQCOM",
        ImageBlockMatchGatherSADQCOM "textureBlockMatchGatherSADQCOM",
    }
    FragmentMask { FragmentMaskFetchAMD "fragmentMaskFetchAMD", FragmentFetchAMD "fragmentFetchAMD", }
    Gcn { CubeFaceIndexAMD "cubeFaceIndexAMD", CubeFaceCoordAMD "cubeFaceCoordAMD", TimeAMD "timeAMD", }
    AmdBallot {
        SwizzleInvocationsAMD "swizzleInvocationsAMD",
        SwizzleInvocationsMaskedAMD "swizzleInvocationsMaskedAMD",
        WriteInvocationAMD "writeInvocationAMD",
        MbcntAMD "mbcntAMD",
    }
    FloatE4M3 { SaturatedConvert "saturatedConvertEXT" "(%, $0)", }
    ExplicitVertices { InterpolateAtVertexAMD "interpolateAtVertexAMD", }
}

pub(crate) fn has_result_argument(op: Op) -> bool {
    describe(op).is_some_and(|(_, arguments, _)| arguments.contains('%'))
}

pub(crate) fn write(p: &mut Printer<'_>, value: Value, result: Option<Symbol>) {
    let module = p.module;
    let (op, ty, args) = (module.op(value), module.ty(value), module.args(value));
    match op {
        Op::CooperativeMatrixLength => return p.template("#0.length()", args),
        Op::CooperativeMatrixConvertNV => {
            require(p, Feature::CooperativeMatrix2);
            p.base_type(ty);
            return p.arguments(args);
        }
        Op::ConvertUToAccelerationStructureKHR => {
            p.base_type(ty);
            return p.arguments(args);
        }
        Op::ReadClockKHR => return clock(p, ty, module.bits(args[0]) == Some(Scope::Subgroup as u64)),
        Op::EmitMeshTasksEXT => args.get(3).into_iter().for_each(|&payload| p.keep(payload)),
        Op::TensorReadARM | Op::TensorWriteARM if module.literals(value).first().is_some_and(|&mask| mask != 0) => {
            p.refuse("spvx cannot translate the optional operands of a tensor access", None);
        }
        _ => {}
    }
    let Some((name, arguments, feature)) = describe(op) else {
        return p.refuse_instruction();
    };
    if !(feature == Feature::RayTracing && p.dialect.has_nv_rays()) {
        require(p, feature);
    }
    p.put(&if feature == Feature::RayTracing { rays::in_own_extension(p, name) } else { name.into() });
    if matches!(op, Op::IgnoreIntersectionKHR | Op::TerminateRayKHR) {
        return;
    }
    // A subpass input is read at the fragment's own position.
    let is_attachment =
        |image: Value| module.types.image(module.ty(image)).is_some_and(|own| own.dim == spirv::Dim::DimSubpassData);
    if feature == Feature::FragmentMask && is_attachment(args[0]) {
        return p.template(if args.len() == 2 { "($0)" } else { "($0, $2)" }, args);
    }
    if !arguments.is_empty() {
        return fill_in(p, arguments, args, result);
    }
    p.put("(");
    p.list(args.iter().enumerate(), |p, (position, &arg)| match rays::location(p, arg) {
        Some(location) => {
            p.keep(arg);
            p.number(location);
        }
        None if position == 1 && op.picks_intersection() => {
            p.put(if module.bits(arg) == Some(0) { "false" } else { "true" })
        }
        None => p.expression(arg, Precedence::Any),
    });
    if op == Op::CooperativeMatrixMulAddKHR {
        matrix_operands(p, value);
    }
    p.put(")");
}

/// Writes a template of `intrinsics!`. In it, `@` is the first operand split into an array and an index.
fn fill_in(p: &mut Printer<'_>, arguments: &str, args: &[Value], result: Option<Symbol>) {
    for piece in arguments.split_inclusive(['%', '@']) {
        p.template(piece.trim_end_matches(['%', '@']), args);
        if piece.ends_with('%') {
            p.symbol(result.unwrap_or_default());
        } else if piece.ends_with('@') {
            array_and_index(p, args[0]);
        }
    }
}

fn array_and_index(p: &mut Printer<'_>, pointer: Value) {
    let module = p.module;
    let array = |chain: &[Value]| {
        chain[1..]
            .iter()
            .try_fold(module.pointee(chain[0]), |ty, &index| module.types.part(ty, module.index(index).unwrap_or(0)))
    };
    match module.args(pointer).split_last().filter(|_| module.op(pointer) == Op::AccessChain) {
        Some((&index, chain))
            if array(chain).is_some_and(|ty| module.types.is_array(ty))
                && matches!((module.pointee(pointer).lanes(), module.pointee(pointer).columns()), (1 | 2 | 4, 1)) =>
        {
            p.access_chain(chain);
            p.template(", $0", &[index]);
        }
        _ => p.refuse(
            "GLSL can load and store a cooperative matrix only in an array of scalars, or of vectors of 2 or 4",
            None,
        ),
    }
}

/// Writes the last argument of `coopMatMulAdd`. GLSL takes the signs from the types, so only saturation is left to say.
fn matrix_operands(p: &mut Printer<'_>, product: Value) {
    const SATURATES: u32 = 0x10;
    let module = p.module;
    let mask = module.literals(product).first().copied().unwrap_or(0);
    let is_signed = |&value: &Value| module.types.cooperative(module.ty(value)).is_some_and(Type::is_signed);
    let signs = module
        .args(product)
        .iter()
        .chain([&product])
        .enumerate()
        .fold(0, |signs, (bit, value)| signs | u32::from(is_signed(value)) << bit);
    if mask & !SATURATES != signs {
        p.refuse("the product has other signs than its cooperative operands", None);
    }
    p.put(if mask & SATURATES == 0 { "" } else { ", gl_MatrixOperandsSaturatingAccumulation" });
}

fn clock(p: &mut Printer<'_>, ty: Type, is_subgroup: bool) {
    require(p, if is_subgroup { Feature::Clock } else { Feature::RealtimeClock });
    p.put(match (is_subgroup, ty.is_vector()) {
        (true, false) => "clockARB()",
        (true, true) => "clock2x32ARB()",
        (false, false) => "clockRealtimeEXT()",
        (false, true) => "clockRealtime2x32EXT()",
    });
    crate::types::require_scalar(p, ty.scalar());
}
