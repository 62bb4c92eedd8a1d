"""A variant's name starts with the outcome that it must get. JAX_PLATFORMS picks the device."""

import jax
import jax.numpy as jnp
import warpmark

kept = {}
rows = warpmark.Suite("rows", dtype=[jnp.float32, jnp.bfloat16])
rows.inputs(lambda dtype, seed: jax.random.normal(jax.random.key(seed), (64, 256), dtype))
rows.reference(lambda x: (jnp.abs(x), x.max(-1)))
rows.variant(jax.jit(lambda x: (jnp.maximum(x, -x), -(-x).min(-1))), name="ok_jit")
rows.variant(lambda x: (jnp.abs(x), x.min(-1)), name="wrong_least")

fixed = warpmark.Suite("fixed")
fixed.inputs(lambda: jax.random.normal(jax.random.key(0), (999,)))
fixed.reference(lambda x: -x)
fixed.variant(lambda x: 0 - x, name="ok_eager")
fixed.variant(lambda x: kept.setdefault("first", -x) + 0, name="wrong_stale")

if __name__ == "__main__":
    warpmark.main()
