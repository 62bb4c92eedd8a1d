/* A variant's parameters: run-time values, template arguments, and macros of a source for NVRTC.
 * Include <warpmark/warpmark.hpp>. */
#ifndef WARPMARK_CPP_PARAMETERS_HPP
#define WARPMARK_CPP_PARAMETERS_HPP

#include <climits>
#include <tuple>
#include <warpmark/cpp/steps.hpp>
#include <warpmark/parameters.h>

namespace wm {
namespace detail {

inline void throw_if_failed(const point &at) {
    if (wm_case_status(at.c_case()) != WM_OK) {
        throw step_failed{};
    }
}

template <typename Read>
auto read_parameter(const point &at, Read read, const char *name) {
    auto value = read(at.c_case(), name);
    throw_if_failed(at);
    return value;
}

template <typename... Axes>
struct template_parameter_list {
    std::vector<static_axis<void>> axes;
};

/* What a step gets for a choice: a value as it is, and a type in a tag. */
template <typename Choice>
struct argument_for {
    using type = tag<Choice>;
};

template <typename T, T Value>
struct argument_for<std::integral_constant<T, Value>> {
    using type = std::integral_constant<T, Value>;
};

template <typename Axis>
struct choices_of;

template <typename... Choices>
struct choices_of<static_axis<Choices...>> {
    using all = list<typename argument_for<Choices>::type...>;
    using first = std::tuple_element_t<0, std::tuple<typename argument_for<Choices>::type...>>;
};

/* A step that is compiled for every combination of choices, and calls the configuration's. */
template <typename Step, typename... Axes>
struct specialized_step {
    Step step;
    std::vector<static_axis<void>> axes;

    template <typename Point, typename... Prepared>
    decltype(auto) operator()(Point &at, Prepared &...prepared) {
        constexpr bool FITS = std::is_invocable_v<Step &, Point &, Prepared &...,
                                                  typename choices_of<Axes>::first...>;
        static_assert(FITS, "warpmark: with template parameters, each step ends with an argument "
                            "for each: [](auto &p, auto tile) { ... }");
        if constexpr (FITS) {
            return choose(list<Axes...>{}, at, prepared...);
        }
    }

private:
    template <typename Point, typename... Arguments>
    decltype(auto) choose(list<> /*left*/, Point &at, Arguments &&...arguments) {
        return step(at, std::forward<Arguments>(arguments)...);
    }

    template <typename Axis, typename... Rest, typename Point, typename... Arguments>
    decltype(auto) choose(list<Axis, Rest...> /*left*/, Point &at, Arguments &&...arguments) {
        const static_axis<void> &axis = axes[sizeof...(Axes) - sizeof...(Rest) - 1];
        const char *value = read_parameter(at, wm_parameter_text, axis.name.c_str());
        auto found = std::find(axis.labels.begin(), axis.labels.end(), value);
        if (found == axis.labels.end()) {
            at.fail("parameter " + axis.name + " has no choice named " + value);
        }
        return choose_at(static_cast<size_t>(found - axis.labels.begin()),
                         typename choices_of<Axis>::all{}, list<Rest...>{}, at,
                         std::forward<Arguments>(arguments)...);
    }

    template <typename Choice, typename... Others, typename Left, typename Point,
              typename... Arguments>
    decltype(auto) choose_at(size_t index, list<Choice, Others...> /*choices*/, Left left,
                             Point &at, Arguments &&...arguments) {
        if constexpr (sizeof...(Others) > 0) {
            if (index > 0) {
                return choose_at(index - 1, list<Others...>{}, left, at,
                                 std::forward<Arguments>(arguments)...);
            }
        }
        return choose(left, at, std::forward<Arguments>(arguments)..., Choice{});
    }
};

template <typename T>
inline constexpr bool is_buffer = false;

template <typename T>
inline constexpr bool is_buffer<buffer<T>> = true;

/* A size that is negative or too large becomes one that no launch accepts. */
template <typename Integer>
unsigned launch_size(Integer value) {
    return static_cast<unsigned>(std::min<uint64_t>(static_cast<uint64_t>(value), UINT_MAX));
}

} // namespace detail

/* Parameters that are known at compile time, from wm::values or wm::types. The first choice of each
 * is its default. A step gets a value as a std::integral_constant, and a type T as an object whose
 * member `type` is T. What prepare returns must have one type for all of them. */
template <typename... Axes>
detail::template_parameter_list<Axes...> template_parameters(const Axes &...axes) noexcept {
    return {{static_axis<void>{axes.name, axes.labels, axes.is_integer}...}};
}

/* In a variant's steps. T is an integer type, which must hold the value; float or double; or
 * std::string. */
template <typename T = int>
T parameter(const point &at, const char *name) {
    static_assert(std::is_arithmetic_v<T> || std::is_same_v<T, std::string>,
                  "warpmark: a parameter is read as an integer, a real number or a std::string");
    if constexpr (std::is_integral_v<T>) {
        int64_t value = detail::read_parameter(at, wm_parameter_int, name);
        if (static_cast<int64_t>(static_cast<T>(value)) != value ||
            (std::is_unsigned_v<T> && value < 0)) {
            at.fail("parameter " + std::string(name) + " is " + std::to_string(value) +
                    ", which does not fit the type that it is read as");
        }
        return static_cast<T>(value);
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(detail::read_parameter(at, wm_parameter_real, name));
    } else if constexpr (std::is_same_v<T, std::string>) {
        return detail::read_parameter(at, wm_parameter_text, name);
    } else {
        return T{};
    }
}

/* The size of a grid or a block: one to three integers, or a dim3. */
struct dimensions {
    unsigned x, y, z;

    template <typename X, typename Y = int, typename Z = int,
              typename = std::enable_if_t<std::is_integral_v<X>>>
    dimensions(X width, Y height = 1, Z depth = 1)
        : x(detail::launch_size(width)), y(detail::launch_size(height)),
          z(detail::launch_size(depth)) {
    }

    template <typename Vector, typename = decltype(Vector::z)>
    dimensions(const Vector &size) : dimensions(size.x, size.y, size.z) {
    }
};

/* What goes between <<< and >>>, without the stream. */
struct launch_config : wm_launch_config {
    template <typename Bytes = int>
    launch_config(dimensions blocks, dimensions threads, Bytes bytes = 0)
        : wm_launch_config{{blocks.x, blocks.y, blocks.z},
                           {threads.x, threads.y, threads.z},
                           detail::launch_size(bytes)} {
    }
};

/* As wm_launch. The arguments must have exactly the types that the kernel declares, since nothing
 * here can convert or check them. */
template <typename... Arguments>
void launch(const point &at, const char *kernel, const launch_config &config,
            Arguments... arguments) {
    static_assert(!(detail::is_buffer<Arguments> || ...),
                  "warpmark: a kernel takes a buffer's address: x.data()");
    void *addresses[] = {static_cast<void *>(&arguments)..., nullptr};
    wm_launch(at.c_case(), kernel, config, addresses);
    detail::throw_if_failed(at);
}

} // namespace wm

#endif
