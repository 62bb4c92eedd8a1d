/* The launch shapes of the transmittance scan, for `tune`. packed_scan.cu chooses from its results.
 */
#include <warpmark/warpmark.hpp>

#include "accumulate/packed_scan.cuh"
#include "common.h"

extern "C" {
#include "accumulate_host.h"
}

struct transmittance : wm::point {
    size_t samples = axis("samples");
    size_t per_ray = axis("per_ray");
    size_t rays = wmk::ceil_div(samples, per_ray);
    wm::buffer<int64_t> starts = make_input<int64_t>("ray_start", rays);
    wm::buffer<int64_t> counts = make_input<int64_t>("ray_count", rays);
    wm::buffer<float> t_start = uniform_input<float>("t_start", samples, 1, 2);
    wm::buffer<float> t_end = uniform_input<float>("t_end", samples, 2, 3);
    wm::buffer<float> sigma = uniform_input<float>("sigma", samples, 0, 8 / double(per_ray));
    wm::buffer<float> out = make_output<float>("out", samples).tolerance(5e-5, 1e-6);

    transmittance() {
        bool ragged = axis<std::string>("spread") == "ragged";
        ray_layout layout = {samples, rays, per_ray, ragged, random_of_case, c_case()};
        accumulate_lay_out(&layout, starts.data(), counts.data());
        work(samples, 16 * samples + 8 * rays);
    }

    wmk_accumulate_job job() const {
        wmk_accumulate_job job = {WMK_TRANSMITTANCE, samples, rays};
        job.ray_start = starts.data();
        job.ray_count = counts.data();
        job.t_start = t_start.data();
        job.t_end = t_end.data();
        job.sigma = sigma.data();
        job.out = out.data();
        return job;
    }

    void reference() const {
        wmk_accumulate_job on_host = job();
        accumulate_on_host(&on_host);
    }
};

/* Each call has an epoch of its own. */
static const auto PREPARE = [](transmittance &p, auto threads, auto rows, auto /*sm_threads*/) {
    size_t tiles = wmk::ceil_div(p.samples, threads * rows * wmk::GROUP_SIZE / 2);
    auto *words = p.scratch<unsigned long long>(tiles);
    p.cuda(cudaMemsetAsync(words, 0, tiles * sizeof *words, p.stream()));
    return wmk::tile_board{words, 0};
};

static const auto CALL = [](transmittance &p, wmk::tile_board &tile_state, auto threads, auto rows,
                            auto sm_threads) {
    constexpr int BLOCK = decltype(threads)::value;
    auto overlap = wm::parameter<uint32_t>(p, "overlap");
    tile_state.epoch++;
    p.cuda(wmk::launch_packed_tiles<false, BLOCK, decltype(rows)::value,
                                    decltype(sm_threads)::value / BLOCK>(p.job(), tile_state,
                                                                         overlap, p.stream()));
};

static auto suite = wm::suite<transmittance>("transmittance")
                        .axis("samples", "2^24", "1:")
                        .axis("per_ray", "5,1000", "2:")
                        .axis("spread", "even,ragged")
                        .variant("packed",
                                 wm::template_parameters(wm::values<128, 256>("threads"),
                                                         wm::values<4, 2, 8>("rows"),
                                                         wm::values<1536, 2048>("sm_threads")),
                                 PREPARE, CALL)
                        .parameter("overlap", "0,32,128,256,512,1024", "128")
                        .constraint("threads * rows <= 1024")
                        .constraint("overlap <= 2 * threads * rows");
