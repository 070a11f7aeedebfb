//! The canonical encoding of a model, which checkpoints hash to make their keys. The names in quotes are part
//! of the checkpoint format and must never change, whatever the fields are called in the code. Each struct is
//! destructured in full, so the compiler catches a new field that is not encoded.

use super::{Cardinality, Cover, Further, Line, Model, Ray, RaySlot, Tally, Weight};
use crate::algebra::Degrees;
use crate::run::checkpoint::{Encode, Encoder};

impl Encode for Model {
    /// A new sort of constraint goes last, and is left out of the models that have none.
    fn encode(&self, encoder: &mut Encoder) {
        let Self {
            weights,
            tallies,
            lines,
            pairs,
            cover_constraints,
            cardinalities,
            score,
            orders,
            symmetries,
            further,
            factors,
        } = self;
        let factors: Vec<_> = factors.iter().map(|factor| factor.to_u64_digits()).collect();
        let mut fields: Vec<(&str, &dyn Encode)> = vec![
            ("weights", weights),
            ("tallies", tallies),
            ("lines", lines),
            ("pairs", pairs),
            ("covers", cover_constraints),
            ("quorums", cardinalities),
            ("score", score),
            ("orders", orders),
            ("symmetries", symmetries),
        ];
        fields.extend((!further.is_empty()).then_some(("further", further as &dyn Encode)));
        fields.extend((!factors.is_empty()).then_some(("factors", &factors as &dyn Encode)));
        encoder.object(&fields);
    }
}

impl Encode for Further {
    fn encode(&self, encoder: &mut Encoder) {
        match self {
            Self::Connectivity(graph) => graph.encode(encoder),
            Self::Necessity(necessity) => necessity.encode(encoder),
            Self::Sum(sum) => sum.encode(encoder),
        }
    }
}

/// Encodes a struct as an object, given the stored name of each of its fields.
macro_rules! encode_fields {
    ($type:ty { $($name:literal: $field:ident),+ }) => {
        impl Encode for $type {
            fn encode(&self, encoder: &mut Encoder) {
                let Self { $($field),+ } = self;
                encoder.object(&[$(($name, $field)),+]);
            }
        }
    };
}

encode_fields!(Weight { "kind": kind, "size": size });
encode_fields!(Tally { "degrees": degrees, "counted": counted });
encode_fields!(Degrees { "least": least, "most": most });
encode_fields!(Line { "family": family, "riders": riders, "bystanders": bystanders });
encode_fields!(Cover { "guards": guards, "rays": rays });
encode_fields!(Ray { "posts": slots, "is_lit": has_fixed_attacker, "hurdles": hurdles });
encode_fields!(RaySlot { "slot": slot, "attacks": attacks });
encode_fields!(Cardinality { "when": when, "covers": covers, "degrees": degrees });
