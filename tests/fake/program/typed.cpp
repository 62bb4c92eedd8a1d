/* GPU variants that are declared through <warpmark/warpmark.hpp>. */
#include <warpmark/warpmark.hpp>

extern "C" {
#include "scale.h"
}

namespace {

struct typed : wm::point {
    std::string source = axis<std::string>("reference");
    wm::buffer<float> input = uniform_input<float>("x", COUNT, 1, 2);
    wm::buffer<float> output = make_output<float>("y", COUNT);
    wm::buffer<float> factor = uniform_input<float>("factor", 1, 2, 3).keep_on_host();

    typed() {
        flops_kind(WM_FLOPS_FP64);
        if (source == "device") {
            reference_on_device();
        } else if (source == "variant") {
            reference_variant("plain");
        }
    }

    void launch(const float *x, float *y, float by) const {
        launch_scale_with(c_case(), {x, y, COUNT, by});
    }

    void reference() {
        if (source == "device") {
            launch(input.data(), output.data(), *factor.data());
            return;
        }
        for (size_t i = 0; i < COUNT; i++) {
            output.data()[i] = factor[0] * input.data()[i];
        }
    }
};

/* NOLINTNEXTLINE(cert-err58-cpp): the lambdas may throw, but are not called here. */
const auto SUITE =
    wm::suite<typed>("typed")
        .axis("reference", "host,device,variant")
        .variant("plain",
                 [](typed &p) { p.launch(p.input.data(), p.output.data(), *p.factor.data()); })
        .variant(
            "staged",
            [](typed &p) {
                p.flops_kind(WM_FLOPS_TENSOR_TF32);
                return p.scratch<float>(COUNT);
            },
            [](typed &p, float *staged) {
                p.phase("copy");
                p.cuda(cudaMemcpyAsync(staged, p.input.data(), p.input.bytes(),
                                       cudaMemcpyDeviceToDevice, p.stream()));
                p.phase("scale");
                p.launch(staged, p.output.data(), p.factor[0]);
            })
        .variant("wrong", [](typed &p) { p.launch(p.input.data(), p.output.data(), 1); })
        .variant("failing", [](typed &p) { p.cuda(cudaErrorInvalidValue); });

} // namespace
