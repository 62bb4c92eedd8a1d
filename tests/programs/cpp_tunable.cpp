/* Parameters through the C++ header, on host variants. Each prepare prints what it was given. */
#include <cstdio>
#include <cstdlib>
#include <warpmark/warpmark.hpp>

struct doubling : wm::point {
    size_t n = axis("n");
    wm::buffer<float> x = uniform_input<float>("x", n, 1, 2), y = make_output<float>("y", n);
    void reference() {
        for (size_t i = 0; i < n; i++) {
            y[i] = 2 * x[i];
        }
    }
};

/* Right only for a type that holds fractions. */
template <typename Sum, int UNROLL>
static void add_up(doubling &p) {
    for (size_t i = 0; i < p.n; i += UNROLL) {
        for (size_t j = i; j < i + UNROLL; j++) {
            p.y[j] = static_cast<float>(static_cast<Sum>(p.x[j]) + static_cast<Sum>(p.x[j]));
        }
    }
}

static void declare_templates(wm::suite_builder<wm::detail::list<doubling>> suite) {
    suite
        .host_variant(
            "templated",
            wm::template_parameters(wm::values<2, 1, 4, 3>("unroll"),
                                    wm::types<float, double, int>("sum")),
            [](auto &, auto unroll, auto sum) {
                fprintf(stderr, "unroll %d, %zu bytes\n", unroll.value,
                        sizeof(typename decltype(sum)::type));
                return std::make_unique<int>(unroll);
            },
            [](auto &p, auto &prepared, auto unroll, auto sum) {
                if (*prepared != unroll) {
                    p.fail("prepare had another unroll");
                }
                add_up<typename decltype(sum)::type, decltype(unroll)::value>(p);
            })
        .constraint("n % unroll == 0");
}

int main(int argc, char **argv) {
    auto suite = wm::suite<doubling>("doubling").axis("n", "8");
    if (getenv("PARAMETER_FIRST") != nullptr) {
        suite.parameter("early", "1");
    }
    suite
        .host_variant(
            "values",
            [](auto &p) {
                fprintf(stderr, "count %d, rate %g, mode %s\n",
                        wm::parameter<unsigned char>(p, "count"), wm::parameter<double>(p, "rate"),
                        wm::parameter<std::string>(p, "mode").c_str());
            },
            [](auto &p) { p.reference(); })
        .parameter("count", "-1,255,256", "255")
        .parameter("rate", "0.25")
        .parameter("mode", "fast");
    declare_templates(suite);
    return wm_main(argc, argv);
}
