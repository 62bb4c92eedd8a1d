/* The base of a suite's struct. Include <warpmark/warpmark.hpp>. */
#ifndef WARPMARK_CPP_POINT_HPP
#define WARPMARK_CPP_POINT_HPP

#include <limits>
#include <warpmark/cpp/buffer.hpp>

namespace wm {
namespace detail {

/* The point under construction, so that a suite's struct needs no constructor to pass it on. */
inline thread_local point_state *constructing = nullptr;

struct construction {
    explicit construction(point_state *state) {
        constructing = state;
    }
    construction(const construction &) = delete;
    construction &operator=(const construction &) = delete;
    ~construction() {
        constructing = nullptr;
    }
};

} // namespace detail

/* One point of a suite. Each function is as the C function of its name, but throws where that would
 * leave the step, so destructors run. A derived struct may define reference() and check(). */
class point {
public:
    point() : state_(detail::constructing) {
        if (state_ == nullptr) {
            throw std::logic_error("only warpmark constructs a wm::point");
        }
    }
    point(const point &) = delete;
    point &operator=(const point &) = delete;

    /* T is an integer type, which must hold the value; float or double; or std::string. */
    template <typename T = size_t>
    T axis(const char *name) const {
        static_assert(std::is_arithmetic_v<T> || std::is_same_v<T, std::string>,
                      "warpmark: an axis is read as an integer, a real number or a std::string");
        if constexpr (std::is_integral_v<T>) {
            int64_t value = state_->call(wm_axis_int, name);
            using limits = std::numeric_limits<T>;
            if (value < static_cast<int64_t>(limits::min()) ||
                (value > 0 &&
                 static_cast<uint64_t>(value) > static_cast<uint64_t>(limits::max()))) {
                fail("axis " + std::string(name) + " is " + std::to_string(value) +
                     ", which does not fit the type that it is read as");
            }
            return static_cast<T>(value);
        } else if constexpr (std::is_floating_point_v<T>) {
            return static_cast<T>(state_->call(wm_axis_real, name));
        } else if constexpr (std::is_same_v<T, std::string>) {
            return state_->call(wm_axis_text, name);
        } else {
            return T{};
        }
    }

    /* ---- In the constructor ---- */

    template <typename T>
    buffer<T> uniform_input(const char *name, size_t count, double low, double high) {
        return generated<T>(wm_input_uniform, name, count, low, high);
    }

    template <typename T>
    buffer<T> low_entropy_input(const char *name, size_t count, double low, double high,
                                uint64_t distinct) {
        return generated<T>(wm_input_low_entropy, name, count, low, high, distinct);
    }

    template <typename T>
    buffer<T> normal_input(const char *name, size_t count, double mean = 0, double deviation = 1) {
        static_assert(detail::is_real<T> || !detail::is_number<T>,
                      "warpmark: normal_input() needs a real type");
        return generated<T>(wm_input_normal, name, count, mean, deviation);
    }

    /* T may be a struct. An output of structs needs buffer::member. */
    template <typename T>
    buffer<T> make_input(const char *name, size_t count) {
        return declared<T>(wm_input, wm_input_struct, name, count);
    }

    template <typename T>
    buffer<T> make_output(const char *name, size_t count) {
        return declared<T>(wm_output, wm_output_struct, name, count);
    }

    void work(uint64_t items, uint64_t bytes, uint64_t flops = 0,
              uint64_t transfer_bytes = 0) const {
        state_->call(wm_work, wm_cost{items, bytes, flops, transfer_bytes});
    }
    void flops_kind(wm_arithmetic kind) const {
        state_->call(wm_flops_kind, kind);
    }

    /* With the first, data() is a device address in reference(). */
    void reference_on_device() {
        state_->call(wm_reference_on_device);
        state_->reference_on_device = true;
    }
    void reference_variant(const char *variant) const {
        state_->call(wm_reference_variant, variant);
    }

    void skip_variant(const char *variant, const std::string &reason) const {
        wm_skip_variant(state_->c, variant, "%s", reason.c_str());
        state_->throw_if_failed();
    }

    /* ---- In any step that the C function allows ---- */

    CUstream_st *stream(size_t index = 0) const {
        return state_->call(wm_stream_at, index);
    }
    void phase(const char *name) const {
        state_->call(wm_phase, name);
    }
    void cuda(int error) const {
        state_->call(wm_cuda, error);
    }
    double random(uint32_t sequence, uint64_t index) const {
        return wm_random(state_->c, sequence, index);
    }
    size_t next_checked(size_t item, size_t count, uint64_t operations) const {
        return state_->call(wm_next_checked, item, count, operations);
    }

    template <typename T = char>
    T *scratch(size_t count) const {
        size_t bytes = count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T);
        return static_cast<T *>(state_->call(wm_scratch, bytes));
    }

    [[noreturn]] void skip(const std::string &reason) const {
        stop(WM_SKIPPED, reason);
    }
    [[noreturn]] void wrong(const std::string &reason) const {
        stop(WM_WRONG, reason);
    }
    [[noreturn]] void fail(const std::string &reason) const {
        stop(WM_ERROR, reason);
    }

    /* For the C API. */
    wm_case *c_case() const {
        return state_->c;
    }

protected:
    ~point() = default;

private:
    [[noreturn]] void stop(wm_status status, const std::string &reason) const {
        wm_report(state_->c, status, "%s", reason.c_str());
        throw detail::step_failed{};
    }

    template <typename T>
    buffer<T> track(const char *name, size_t count) {
        state_->buffers.push_back({name, count});
        return {state_, &state_->buffers.back()};
    }

    template <typename T, typename Function, typename... Arguments>
    buffer<T> generated(Function function, const char *name, size_t count, Arguments... arguments) {
        static_assert(detail::is_number<T>, "warpmark: only numbers are generated; fill an "
                                            "make_input() of structs in the constructor");
        state_->call(function, name, detail::type_of<T>(), count, arguments...);
        return track<T>(name, count);
    }

    template <typename T, typename OfNumbers, typename OfStructs>
    buffer<T> declared(OfNumbers of_numbers, OfStructs of_structs, const char *name, size_t count) {
        static_assert(detail::is_number<T> || std::is_trivially_copyable_v<T>,
                      "warpmark: a buffer's elements must be trivially copyable");
        if (detail::is_number<T>) {
            state_->call(of_numbers, name, detail::type_of<T>(), count);
        } else {
            state_->call(of_structs, name, sizeof(T), count);
        }
        return track<T>(name, count);
    }

    detail::point_state *state_;
};

} // namespace wm

#endif
