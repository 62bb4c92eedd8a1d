/* CUB's scan-by-key and reduce-by-key, with the arithmetic fused in through iterators. The time
 * does not depend on the ray lengths. The iterators prevent CUB from vectorizing its loads. */
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "accumulate/shading.cuh"

namespace wmk {

/* An output iterator that calls sink(index, value) for each value that CUB writes. */
template <class Sink, class Value = float>
struct indexed_output {
    using iterator_category = std::random_access_iterator_tag;
    using value_type = Value;
    using difference_type = int64_t;
    using pointer = void;
    using reference = indexed_output;

    Sink sink;
    int64_t index;

    __device__ void operator=(const Value &value) const {
        sink(index, value);
    }
    __host__ __device__ indexed_output operator+(int64_t offset) const {
        return {sink, index + offset};
    }
    __host__ __device__ indexed_output operator[](int64_t offset) const {
        return *this + offset;
    }
    __host__ __device__ indexed_output operator*() const {
        return *this;
    }
};

template <class Source>
auto indexed_input(Source source) {
    return thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), source);
}

struct thickness_source {
    wmk_accumulate_job job;
    __host__ __device__ float operator()(int64_t i) const {
        return job.sigma[i] * (job.t_end[i] - job.t_start[i]);
    }
};

struct transmittance_sink {
    float *out;
    __device__ void operator()(int64_t i, float before) const {
        out[i] = expf(-before);
    }
};

struct weight_sink {
    thickness_source thickness;
    float *weights;
    __device__ void operator()(int64_t i, float before) const {
        weights[i] = weight_of(before, thickness(i));
    }
};

/* The backward pass is the same scan from the last sample to the first. */
struct reversed_rays {
    const uint32_t *last;
    __host__ __device__ uint32_t operator()(int64_t i) const {
        return last[-i];
    }
};

struct reversed_products {
    const float *last_gradient;
    const float *last_transmittance;
    __host__ __device__ float operator()(int64_t i) const {
        return last_gradient[-i] * last_transmittance[-i];
    }
};

struct reversed_sink {
    wmk_accumulate_job job;
    __device__ void operator()(int64_t i, float suffix_sum) const {
        uint64_t sample = job.samples - 1 - i;
        job.out[sample] = -length_of(job, sample) * suffix_sum;
    }
};

struct shade_source {
    wmk_accumulate_job job;
    const float *weights;
    __host__ __device__ shade operator()(int64_t i) const {
        return shade_at(job, weights[i], i);
    }
};

struct add_shades {
    __device__ shade operator()(shade sum, const shade &more) const {
        sum += more;
        return sum;
    }
};

/* Indices that are not grouped by ray give more runs than the arrays have room for. */
template <class Value>
struct bounded_sink {
    Value *values;
    uint64_t capacity;
    __device__ void operator()(int64_t i, const Value &value) const {
        if (static_cast<uint64_t>(i) < capacity) {
            values[i] = value;
        }
    }
};

template <class Value>
indexed_output<bounded_sink<Value>, Value> bounded_output(Value *values, uint64_t capacity) {
    return {{values, capacity}, 0};
}

/* Reduce-by-key produces no output for empty rays. */
__global__ void fill_background(wmk_accumulate_job job) {
    if (thread_index() < job.rays) {
        store_ray(job, thread_index(), shade{});
    }
}

__global__ void scatter_rays(wmk_accumulate_job job, const uint32_t *rays, const shade *sums,
                             const uint32_t *count) {
    if (thread_index() < min_of<uint64_t>(*count, job.rays) && rays[thread_index()] < job.rays) {
        store_ray(job, rays[thread_index()], sums[thread_index()]);
    }
}

/* Before version 2.8, CUB's scans take a 32-bit item count. */
using item_count = std::conditional_t<(CUB_VERSION >= 200800), int64_t, int>;

template <class Keys, class Source, class Sink>
int scan(const wmk_accumulate_job &job, Keys keys, Source source, Sink sink, void *scratch,
         size_t &bytes, cudaStream_t stream) {
    return cub::DeviceScan::ExclusiveSumByKey(scratch, bytes, keys, indexed_input(source),
                                              indexed_output<Sink>{sink, 0},
                                              static_cast<item_count>(job.samples), {}, stream);
}

static int backward(const wmk_accumulate_job &job, void *scratch, size_t &bytes,
                    cudaStream_t stream) {
    uint64_t last = max_of<uint64_t>(job.samples, 1) - 1;
    return scan(job, indexed_input(reversed_rays{job.ray_of_sample + last}),
                reversed_products{job.gradient + last, job.transmittance + last},
                reversed_sink{job}, scratch, bytes, stream);
}

static int render(const wmk_accumulate_job &job, void *scratch, size_t &bytes,
                  cudaStream_t stream) {
    scratch_allocator allocator(scratch);
    auto *weights = allocator.allocate<float>(job.samples);
    auto *rays = allocator.allocate<uint32_t>(job.rays);
    auto *sums = allocator.allocate<shade>(job.rays);
    auto *count = allocator.allocate<uint32_t>(1);
    char *for_cub = allocator.allocate<char>(0);
    size_t scan_bytes = scratch != nullptr ? bytes - allocator.bytes() : 0;
    size_t reduce_bytes = scan_bytes;
    WMK_TRY(scan(job, job.ray_of_sample, thickness_source{job}, weight_sink{{job}, weights},
                 for_cub, scan_bytes, stream));
    WMK_TRY(cub::DeviceReduce::ReduceByKey(
        for_cub, reduce_bytes, job.ray_of_sample, bounded_output(rays, job.rays),
        indexed_input(shade_source{job, weights}), bounded_output(sums, job.rays), count,
        add_shades{}, static_cast<item_count>(job.samples), stream));
    if (scratch == nullptr) {
        bytes = allocator.bytes() + max_of(scan_bytes, reduce_bytes);
        return 0;
    }
    fill_background<<<blocks_for(job.rays), THREADS, 0, stream>>>(job);
    if (job.samples > 0) {
        scatter_rays<<<blocks_for(job.rays), THREADS, 0, stream>>>(job, rays, sums, count);
    }
    return cudaGetLastError();
}

static int run_pass(const wmk_accumulate_job &job, void *scratch, size_t &bytes,
                    cudaStream_t stream) {
    if (job.pass == WMK_TRANSMITTANCE) {
        return scan(job, job.ray_of_sample, thickness_source{job}, transmittance_sink{job.out},
                    scratch, bytes, stream);
    }
    return (job.pass == WMK_BACKWARD ? backward : render)(job, scratch, bytes, stream);
}

} // namespace wmk

int wmk_accumulate_cub(const wmk_accumulate_job *job, void *scratch, size_t *scratch_bytes,
                       wmk_stream stream) {
    using namespace wmk;
    if (!is_valid_by_sample(*job)) {
        return WMK_INVALID;
    }
    if (job->samples > static_cast<uint64_t>(std::numeric_limits<item_count>::max())) {
        return WMK_UNSUPPORTED;
    }
    if (scratch == nullptr) {
        WMK_TRY(run_pass(*job, nullptr, *scratch_bytes, stream));
        *scratch_bytes = max_of<size_t>(*scratch_bytes, 1);
        return 0;
    }
    size_t bytes = *scratch_bytes;
    return has_nothing_to_do(*job) ? 0 : run_pass(*job, scratch, bytes, stream);
}
