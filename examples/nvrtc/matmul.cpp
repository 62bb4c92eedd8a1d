/* A matrix product whose tile sizes are macros of matmul.cuh, for `tune` to search. */
#include <vector>
#include <warpmark/warpmark.hpp>

struct matmul : wm::point {
    size_t m = axis<int>("m"), n = axis<int>("n"), k = axis<int>("k");
    wm::buffer<float> a = uniform_input<float>("a", m *k, -1, 1);
    wm::buffer<float> b = uniform_input<float>("b", k *n, -1, 1);
    wm::buffer<float> c = make_output<float>("c", m *n).tolerance(1e-5, 1e-3);

    matmul() {
        work(m * n, 4 * (m * k + k * n + m * n), 2 * m * n * k);
    }

    void reference() {
        const float *right = b.host();
        for (size_t row = 0; row < m; row = next_checked(row, m, n * k)) {
            std::vector<double> sums(n);
            for (size_t step = 0; step < k; step++) {
                double left = a[row * k + step];
                for (size_t column = 0; column < n; column++) {
                    sums[column] += left * right[step * n + column];
                }
            }
            std::copy(sums.begin(), sums.end(), c.begin() + row * n);
        }
    }
};

static void tiled(matmul &p) {
    auto value = [&](const char *name) { return wm::parameter<unsigned>(p, name); };
    unsigned columns = (p.n - 1) / value("TILE_N") + 1;
    unsigned rows = (p.m - 1) / value("TILE_M") + 1;
    unsigned threads = value("TILE_M") / value("THREAD_M") * value("TILE_N") / value("THREAD_N");
    wm::launch(p, "multiply", {{columns, rows}, threads}, p.a.data(), p.b.data(), p.c.data(),
               int(p.m), int(p.n), int(p.k));
}

static auto suite = wm::suite<matmul>("matmul")
                        .axis("m", "128,2048", "1:")
                        .axis("n", "2048", "1:")
                        .axis("k", "1024", "1:")
                        .variant("tiled", tiled)
                        .source("matmul.cuh")
                        .parameter("TILE_M", "16:256:x2", "64")
                        .parameter("TILE_N", "16:256:x2", "64")
                        .parameter("TILE_K", "8:64:x2", "16")
                        .parameter("THREAD_M", "2:16:x2", "4")
                        .parameter("THREAD_N", "2:8:x2", "4")
                        .parameter("PADDING", "0,1,4", "4")
                        .parameter("PREFETCH", "0,1")
                        .constraint("TILE_M / THREAD_M * TILE_N / THREAD_N >= 64")
                        .constraint("TILE_M / THREAD_M * TILE_N / THREAD_N <= 1024");
