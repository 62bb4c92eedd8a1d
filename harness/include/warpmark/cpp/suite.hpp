/* Declares a suite and its variants. Include <warpmark/warpmark.hpp>. */
#ifndef WARPMARK_CPP_SUITE_HPP
#define WARPMARK_CPP_SUITE_HPP

#include <string_view>
#include <warpmark/cpp/parameters.hpp>

namespace wm {

template <typename Points>
class suite_builder;

/* Refers to a suite that the library owns. Callables are copied or moved, and are kept until the
 * process ends, so what they capture by reference must last as long. */
template <typename... Points>
class suite_builder<detail::list<Points...>> {
    using all = detail::list<Points...>;
    static constexpr bool IS_VALID =
        ((std::is_base_of_v<point, Points> && std::is_default_constructible_v<Points>)&&...);
    static_assert(IS_VALID, "warpmark: a suite's struct derives from wm::point, and its "
                            "constructor takes no arguments");

public:
    suite_builder(const char *name, const char *description,
                  std::vector<static_axis<void>> axes) noexcept
        : suite_(wm_builder_create(name, description)) {
        for (const auto &each : axes) {
            std::string labels = detail::joined(each.labels);
            axis(each.name.c_str(), labels.c_str(), labels.c_str());
        }
        if constexpr (IS_VALID) {
            using steps = detail::suite_steps<all>;
            wm_builder_set_step(suite_, WM_STEP_SETUP, steps::setup,
                                std::make_unique<steps>(steps{std::move(axes)}).release());
            wm_builder_set_step(suite_, WM_STEP_TEARDOWN, steps::teardown, nullptr);
            if constexpr ((detail::has_reference<Points> || ...)) {
                wm_builder_set_step(suite_, WM_STEP_REFERENCE, steps::reference, nullptr);
            }
            if constexpr ((detail::has_check<Points> || ...)) {
                wm_builder_set_step(suite_, WM_STEP_CHECK, steps::check, nullptr);
            }
        }
    }

    /* The arguments are the members of wm_axis. */
    suite_builder axis(const char *name, const char *values, const char *allowed = nullptr,
                       const char *formerly = nullptr) const noexcept {
        wm_axis added = {name, values, allowed, formerly};
        wm_builder_add_axis(suite_, &added);
        return *this;
    }

    suite_builder points(const char *grid) const noexcept {
        wm_builder_add_points(suite_, grid);
        return *this;
    }

    suite_builder metric(wm_metric metric) const noexcept {
        wm_builder_set_metric(suite_, metric);
        return *this;
    }

    /* The steps are (call), (prepare, call) or (prepare, reset, call). Each takes the point. What
     * prepare returns is passed to the others as well, and is destroyed after the last call. With
     * wm::template_parameters before the steps, each also takes a value or type for each of those.
     */
    template <typename... Steps>
    suite_builder variant(std::string_view name, Steps... steps) const noexcept {
        return add_any(std::string(name), false, std::move(steps)...);
    }

    /* The same for a variant that runs on the CPU. */
    template <typename... Steps>
    suite_builder host_variant(std::string_view name, Steps... steps) const noexcept {
        return add_any(std::string(name), true, std::move(steps)...);
    }

    /* These belong to the variant that was added last. The arguments are as in
     * <warpmark/parameters.h>. */
    suite_builder parameter(const char *name, const char *values,
                            const char *default_value = nullptr) const noexcept {
        wm_parameter added = {name, values, default_value};
        wm_variant_add_parameter(latest_variant(), &added);
        return *this;
    }

    suite_builder constraint(const char *expression) const noexcept {
        wm_variant_add_constraint(latest_variant(), expression);
        return *this;
    }

    suite_builder source(const char *file, const char *options = nullptr,
                         const char *declared_in = __builtin_FILE()) const noexcept {
        wm_source added = {file, nullptr, options, declared_in};
        wm_variant_set_source(latest_variant(), &added);
        return *this;
    }

    /* Like source(), for code in a string. */
    suite_builder source_text(const char *text, const char *options = nullptr) const noexcept {
        wm_source added = {nullptr, text, options, nullptr};
        wm_variant_set_source(latest_variant(), &added);
        return *this;
    }

private:
    wm_variant_builder *latest_variant() const {
        return wm_builder_latest_variant(suite_);
    }

    template <typename... Axes, typename... Steps>
    suite_builder add_any(const std::string &name, bool host,
                          detail::template_parameter_list<Axes...> list, Steps... steps) const {
        std::vector<static_axis<void>> axes = std::move(list.axes);
        add_any(name, host, detail::specialized_step<Steps, Axes...>{std::move(steps), axes}...);
        for (const auto &each : axes) {
            parameter(each.name.c_str(), detail::joined(each.labels).c_str());
        }
        return *this;
    }

    template <typename... Steps>
    suite_builder add_any(const std::string &name, bool host, Steps... steps) const {
        constexpr bool FITS = sizeof...(Steps) >= 1 && sizeof...(Steps) <= 3;
        static_assert(FITS,
                      "warpmark: a variant has (call), (prepare, call) or (prepare, reset, call)");
        if constexpr (FITS && IS_VALID) {
            add(name, host, std::move(steps)...);
        }
        return *this;
    }

    template <typename Call>
    void add(const std::string &name, bool host, Call call) const {
        add(name, host, detail::no_step{}, detail::no_step{}, std::move(call));
    }

    template <typename Prepare, typename Call>
    void add(const std::string &name, bool host, Prepare prepare, Call call) const {
        add(name, host, std::move(prepare), detail::no_step{}, std::move(call));
    }

    template <typename Prepare, typename Reset, typename Call>
    void add(const std::string &name, bool host, Prepare prepare, Reset reset, Call call) const {
        constexpr bool PREPARES = (std::is_invocable_v<Prepare &, Points &> && ...);
        static_assert(PREPARES, "warpmark: prepare takes the point: [](auto &p) { ... }");
        if constexpr (PREPARES) {
            add_steps(name, host, std::move(prepare), std::move(reset), std::move(call));
        }
    }

    template <typename Prepare, typename Reset, typename Call>
    void add_steps(const std::string &name, bool host, Prepare prepare, Reset reset,
                   Call call) const {
        using steps = detail::variant_steps<all, Prepare, Reset, Call>;
        auto *kept = new steps{std::move(prepare), std::move(reset), std::move(call), host};
        wm_variant_builder *added = wm_builder_add_variant(suite_, name.c_str(), steps::call, kept);
        wm_variant_set_host(added, host);
        if constexpr (!std::is_same_v<Prepare, detail::no_step>) {
            wm_variant_set_step(added, WM_STEP_PREPARE, steps::prepare, kept);
            wm_variant_set_step(added, WM_STEP_RELEASE, steps::release, kept);
        }
        if constexpr (!std::is_same_v<Reset, detail::no_step>) {
            wm_variant_set_step(added, WM_STEP_RESET, steps::reset, kept);
        }
    }

    wm_builder *suite_;
};

/* Declares a suite, at file scope or before wm_main(). A template has one axis from wm::types or
 * wm::values for each of its parameters, and these come first in a case's id. */
template <typename Point>
auto suite(const char *name, const char *description = nullptr) noexcept {
    return suite_builder<detail::list<Point>>(name, description, {});
}

template <template <typename...> class Point, typename... Axes>
auto suite(const char *name, const char *description, const Axes &...axes) noexcept {
    using points = typename detail::combinations<Point, detail::list<>, Axes...>::type;
    return suite_builder<points>(name, description,
                                 {static_axis<void>{axes.name, axes.labels, axes.is_integer}...});
}

template <template <typename...> class Point>
auto suite(const char *name) noexcept {
    return suite<Point>(name, static_cast<const char *>(nullptr));
}

template <template <typename...> class Point, typename... First, typename... Axes>
auto suite(const char *name, const static_axis<First...> &first, const Axes &...axes) noexcept {
    return suite<Point>(name, static_cast<const char *>(nullptr), first, axes...);
}

} // namespace wm

#endif
