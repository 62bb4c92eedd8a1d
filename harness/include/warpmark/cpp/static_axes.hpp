/* Axes of types and of compile-time values. Include <warpmark/warpmark.hpp>. */
#ifndef WARPMARK_CPP_STATIC_AXES_HPP
#define WARPMARK_CPP_STATIC_AXES_HPP

#include <string>
#include <vector>
#include <warpmark/cpp/elements.hpp>

namespace wm {

/* Each choice is a template argument of the suite's struct. */
template <typename... Choices>
struct static_axis {
    static_assert(sizeof...(Choices) > 0, "warpmark: an axis needs at least one type or value");
    std::string name;
    std::vector<std::string> labels;
    bool is_integer;
};

/* The values of the axis are f16, bf16, f32, f64, i8 to i64, u8 to u64, and bool. */
template <typename... Types>
static_axis<Types...> types(const char *name) noexcept {
    static_assert(((detail::is_number<Types> && !std::is_enum_v<Types>)&&...),
                  "warpmark: only numbers have names of their own; write wm::types<A, B>(\"T\", "
                  "\"a\", \"b\")");
    return {name, {detail::name_of<Types>()...}, false};
}

/* The same with a label for each type. A label is a word, not a number. */
template <typename... Types, typename... Labels>
static_axis<Types...> types(const char *name, const char *first, Labels... others) noexcept {
    static_assert(sizeof...(Types) == 1 + sizeof...(Labels),
                  "warpmark: give one label for each type");
    return {name, {first, others...}, false};
}

/* The struct gets each value as a std::integral_constant. Enumerators and bools appear as numbers.
 */
template <auto... Values>
static_axis<std::integral_constant<decltype(Values), Values>...> values(const char *name) noexcept {
    return {name, {std::to_string(static_cast<long long>(Values))...}, true};
}

/* The same with a label for each value. */
template <auto... Values, typename... Labels>
auto values(const char *name, const char *first, Labels... others) noexcept {
    return types<std::integral_constant<decltype(Values), Values>...>(name, first, others...);
}

namespace detail {

inline std::string joined(const std::vector<std::string> &labels) {
    std::string text;
    for (const std::string &label : labels) {
        text += (text.empty() ? "" : ",") + label;
    }
    return text;
}

template <typename... Types>
struct list {};

template <typename... A, typename... B>
list<A..., B...> operator+(list<A...> /*first*/, list<B...> /*second*/) {
    return {};
}

template <template <typename...> class Point, typename... Chosen>
list<Point<Chosen...>> instantiate(int preferred);

template <template <typename...> class Point, typename... Chosen>
list<> instantiate(long otherwise);

/* The struct for every combination of choices, with the last axis changing fastest. */
template <template <typename...> class Point, typename Chosen, typename... Axes>
struct combinations;

template <template <typename...> class Point, typename... Chosen>
struct combinations<Point, list<Chosen...>> {
    using type = decltype(instantiate<Point, Chosen...>(0));
    static_assert(!std::is_same_v<type, list<>>,
                  "warpmark: give one axis for each template parameter of the struct, from "
                  "wm::types or wm::values");
};

template <template <typename...> class Point, typename... Chosen, typename... Choices,
          typename... Rest>
struct combinations<Point, list<Chosen...>, static_axis<Choices...>, Rest...> {
    using type = decltype((
        list<>{} + ... + typename combinations<Point, list<Chosen..., Choices>, Rest...>::type{}));
};

} // namespace detail
} // namespace wm

#endif
