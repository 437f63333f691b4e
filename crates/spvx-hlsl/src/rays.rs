//! Tracing rays, and ray queries.

use spvx_ir::{Op, Value};

use crate::features::{Feature, require};
use crate::support::{self, Function};
use crate::{Printer, payloads, types};

pub(crate) fn write(p: &mut Printer<'_>, value: Value) {
    let (op, args) = (p.module.op(value), p.module.args(value));
    let (text, payload) = match op {
        Op::TraceRayKHR => {
            p.template("TraceRay($0, $1, $2, $3, $4, $5, ", args);
            support::call(p, Function::Ray, &args[6..10]);
            (", ", Some(args[10]))
        }
        Op::ExecuteCallableKHR => ("CallShader($0, ", Some(args[1])),
        Op::ReportIntersectionKHR => ("ReportHit($0, $1, ", None),
        Op::IgnoreIntersectionKHR => return p.put("IgnoreHit()"),
        _ => return p.put("AcceptHitAndEndSearch()"),
    };
    p.template(text, args);
    payloads::argument(p, payload);
    p.put(")");
}

pub(crate) fn query(p: &mut Printer<'_>, value: Value) {
    let module = p.module;
    let (op, ty, args) = (module.op(value), module.ty(value), module.args(value));
    require(p, Feature::RayQueries);
    let text = match op {
        Op::RayQueryInitializeKHR => {
            p.template("#0.TraceRayInline($1, $2, $3, ", args);
            support::call(p, Function::Ray, &args[4..8]);
            ")"
        }
        Op::RayQueryTerminateKHR => "#0.Abort()",
        Op::RayQueryConfirmIntersectionKHR => "#0.CommitNonOpaqueTriangleHit()",
        Op::RayQueryGenerateIntersectionKHR => "#0.CommitProceduralPrimitiveHit($1)",
        Op::RayQueryProceedKHR => "#0.Proceed()",
        Op::RayQueryGetRayTMinKHR => "#0.RayTMin()",
        Op::RayQueryGetRayFlagsKHR => "#0.RayFlags()",
        Op::RayQueryGetWorldRayDirectionKHR => "#0.WorldRayDirection()",
        Op::RayQueryGetWorldRayOriginKHR => "#0.WorldRayOrigin()",
        Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR => "(!#0.CandidateProceduralPrimitiveNonOpaque())",
        _ => {
            let is_committed = args.get(1).and_then(|&which| module.bits(which)).map(|which| which != 0);
            let Some((is_committed, property)) = is_committed.and_then(|which| Some((which, property(op, which)?)))
            else {
                return p.refuse_instruction();
            };
            if ty.is_signed() {
                types::numeric(p, ty);
                p.put("(");
            }
            p.template(if is_committed { "#0.Committed" } else { "#0.Candidate" }, args);
            p.put(property);
            if ty.is_signed() { "())" } else { "()" }
        }
    };
    p.template(text, args);
}

fn property(op: Op, is_committed: bool) -> Option<&'static str> {
    Some(match op {
        Op::RayQueryGetIntersectionTypeKHR if is_committed => "Status",
        Op::RayQueryGetIntersectionTypeKHR => "Type",
        Op::RayQueryGetIntersectionTKHR if is_committed => "RayT",
        Op::RayQueryGetIntersectionTKHR => "TriangleRayT",
        Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => "InstanceContributionToHitGroupIndex",
        Op::RayQueryGetIntersectionInstanceCustomIndexKHR => "InstanceID",
        Op::RayQueryGetIntersectionInstanceIdKHR => "InstanceIndex",
        Op::RayQueryGetIntersectionGeometryIndexKHR => "GeometryIndex",
        Op::RayQueryGetIntersectionPrimitiveIndexKHR => "PrimitiveIndex",
        Op::RayQueryGetIntersectionBarycentricsKHR => "TriangleBarycentrics",
        Op::RayQueryGetIntersectionFrontFaceKHR => "TriangleFrontFace",
        Op::RayQueryGetIntersectionObjectRayDirectionKHR => "ObjectRayDirection",
        Op::RayQueryGetIntersectionObjectRayOriginKHR => "ObjectRayOrigin",
        Op::RayQueryGetIntersectionObjectToWorldKHR => "ObjectToWorld4x3",
        Op::RayQueryGetIntersectionWorldToObjectKHR => "WorldToObject4x3",
        _ => return None,
    })
}
