//! Handles in a game's own saved data.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::request::handle::{Handle, Key, PoolId};

/// A handle means the same machine in a runtime that is restored from a whole snapshot.
impl<M> Serialize for Handle<M> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        [self.key.pool.0, self.generations.0, self.key.slot, self.generations.1].serialize(out)
    }
}

impl<'de, M> Deserialize<'de> for Handle<M> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let [pool, pool_generation, slot, generation] = <[u32; 4]>::deserialize(input)?;
        Ok(Self::new(Key { pool: PoolId(pool), slot }, (pool_generation, generation)))
    }
}
