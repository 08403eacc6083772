//! A pack of vectors, by the keys of their chunks.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Extent, Pack, PackWriter, TeamError};
use crate::embed::{Embedder, ModelUnavailable, Vector, cosine};
use crate::index::VectorKey;

/// Each pack has the vector of this text, so a reader can tell whether its own model would have made the others.
const WITNESS_TEXT: &str = "shop cart add item total price quantity";
/// Processors round a quantised model's sums differently.
const MIN_WITNESS_COSINE: f32 = 0.95;

/// A model as packs know it.
#[derive(Clone)]
pub struct SharedModel {
    pub id: u64,
    witness: Vector,
}

impl SharedModel {
    pub fn of(embedder: &Embedder) -> Result<SharedModel, ModelUnavailable> {
        Ok(SharedModel { id: embedder.id(), witness: embedder.document(WITNESS_TEXT)? })
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    witness: Vector,
    keys: Vec<VectorKey>,
    values: Extent,
}

pub struct VectorPack {
    places: FxHashMap<VectorKey, usize>,
    values: Vec<i8>,
    dimensions: usize,
}

impl VectorPack {
    pub fn write(model: &SharedModel, vectors: &[(VectorKey, Vector)]) -> Vec<u8> {
        let mut writer = PackWriter::default();
        let values = writer.add(&Vec::from_iter(vectors.iter().flat_map(|(_, it)| it).map(|it| it.cast_unsigned())));
        writer.finish(&Header { witness: model.witness.clone(), keys: vectors.iter().map(|it| it.0).collect(), values })
    }

    pub fn read(pack: &Pack, model: &SharedModel) -> Result<VectorPack, TeamError> {
        let damaged = || TeamError::Damaged("a pack of vectors");
        let Header { witness, keys, values } = pack.header().ok_or_else(damaged)?;
        let dimensions = model.witness.len();
        if witness.len() != dimensions || cosine(&witness, &model.witness) < MIN_WITNESS_COSINE {
            return Err(TeamError::OtherModel);
        }
        let values = pack.part(values).filter(|it| it.len() == keys.len() * dimensions).ok_or_else(damaged)?;
        let values = values.into_iter().map(u8::cast_signed).collect();
        Ok(VectorPack { places: keys.into_iter().zip(0..).collect(), values, dimensions })
    }

    pub fn get(&self, key: VectorKey) -> Option<&[i8]> {
        self.places.get(&key).map(|&place| self.at(place))
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = (VectorKey, &[i8])> {
        self.places.iter().map(|(&key, &place)| (key, self.at(place)))
    }

    fn at(&self, place: usize) -> &[i8] {
        &self.values[place * self.dimensions..][..self.dimensions]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::team::pack::tests::pack_of;

    #[test]
    fn only_vectors_of_the_same_model_are_read_whatever_it_is_called() {
        let model = |witness: &[i8]| SharedModel { id: 1, witness: witness.to_vec() };
        let pack = |vector: &[i8]| pack_of(&VectorPack::write(&model(&[100, 0]), &[(VectorKey::MIN, vector.to_vec())]));
        let read = VectorPack::read(&pack(&[-3, 4]), &model(&[100, 5])).unwrap();
        assert_eq!(read.get(VectorKey::MIN), Some(&[-3, 4][..]));
        for other in [&[0, 100][..], &[100, 0, 0]] {
            assert!(matches!(VectorPack::read(&pack(&[-3, 4]), &model(other)), Err(TeamError::OtherModel)));
        }
        assert!(matches!(VectorPack::read(&pack(&[1]), &model(&[100, 0])), Err(TeamError::Damaged(_))));
    }
}
