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


@jax.tree_util.register_pytree_node_class
class Scaled:
    """Like many pytrees, it takes only arrays as leaves."""

    def __init__(self, values, factor):
        self.values, self.factor = jnp.asarray(values), factor

    def tree_flatten(self):
        return [self.values], self.factor

    @classmethod
    def tree_unflatten(cls, factor, leaves):
        return cls(*leaves, factor)


def scaled_inputs(seed):
    return [Scaled(jax.random.normal(jax.random.key(seed), (999,)), 2)]


def expand(x):
    return Scaled(x.factor * x.values, 1)


for name in "pytree", "checked_pytree":
    pytree = warpmark.Suite(name)
    pytree.inputs(scaled_inputs)
    pytree.reference(expand)
    pytree.variant(jax.jit(expand), name="ok_jit")
    pytree.variant(lambda x: expand(kept.setdefault("x", Scaled(x.values + 0, 2))), name="wrong")
pytree.check(lambda result, expected, x: (result.values == expected.values).all())

if __name__ == "__main__":
    warpmark.main()
