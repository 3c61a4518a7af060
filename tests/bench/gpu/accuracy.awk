# Prints the accuracy of forecasts: awk -f accuracy.awk TIMES FORECASTS LIST
# TIMES and FORECASTS come from variant-times, and LIST from tests/bench/gpu/expand.
function get_maximum(a, b) { return a > b ? a : b }

# The percentage of the marks for speed, as in grader/score/performance.c.
function compute_score(seconds, name,    solution, ratio, baseline_ratio) {
    solution = seconds[assignment[name] "-solution"]
    ratio = seconds[name] / solution
    baseline_ratio = seconds[assignment[name] "-baseline"] / solution
    if (ratio <= full_marks_at[name]) return 100
    return get_maximum(100 * log(baseline_ratio / ratio) / log(baseline_ratio / full_marks_at[name]), 0)
}

function add_kernel(group, name, factor, score_error) {
    total[group]++
    within_near[group] += factor <= 1.3
    within_twice[group] += factor <= 2
    within_printed[group] += factor <= printed_error[name]
    worst[group] = get_maximum(worst[group], factor)
    # The solution and the baseline have the same score on either basis.
    if (!full_marks_at[name] || set[name] == "reference") return
    scored[group]++
    score_errors[group] += score_error
    worst_score_error[group] = get_maximum(worst_score_error[group], score_error)
}

function add_pair(group, is_ordered) { pairs[group]++; ordered[group] += is_ordered }

function format_percentage(part, whole) { return whole ? sprintf("%.1f%%", 100 * part / whole) : "-" }

FILENAME == ARGV[1] { time[$1] = $2; next }
FILENAME == ARGV[2] {
    forecast[$1] = $2; printed_error[$1] = $3; full_marks_at[$1] = $4
    bottleneck[$1] = $5
    for (i = 6; i <= NF; i++) bottleneck[$1] = bottleneck[$1] " " $i
    next
}
!($1 in time) { untimed[$3]++; untimed["all"]++; next }
{ names[++count] = $1; assignment[$1] = $2; set[$1] = $3 }

END {
    for (a = 1; a <= count; a++) {
        name = names[a]
        ratio = forecast[name] / time[name]
        timed_score = full_marks_at[name] ? compute_score(time, name) : 0
        forecast_score = full_marks_at[name] ? compute_score(forecast, name) : 0
        printf "%-32s %-9s %9.3f ms, forecast %5.2fx of that, within %3.1fx; score %3.0f%%, forecast %3.0f%%; %s\n",
            name, set[name], 1e3 * time[name], ratio, printed_error[name], timed_score, forecast_score, bottleneck[name]
        factor = get_maximum(ratio, 1 / ratio)
        score_error = get_maximum(timed_score - forecast_score, forecast_score - timed_score)
        add_kernel(set[name], name, factor, score_error)
        add_kernel("all", name, factor, score_error)
        for (b = 1; b <= count; b++) {
            other = names[b]
            if (assignment[other] != assignment[name] || time[name] < 1.3 * time[other]) continue
            add_pair("all", forecast[name] > forecast[other])
            if (set[other] == set[name]) add_pair(set[name], forecast[name] > forecast[other])
        }
    }
    format = "%-9s %5s %7s %11s %9s %6s %13s %14s %17s %6s\n"
    printf "\n" format, "set", "timed", "untimed", "within 1.3x", "within 2x", "worst", "printed error", "pairs in order", "score error: mean", "worst"
    group_count = split("reference early late all", groups)
    for (i = 1; i <= group_count; i++) {
        group = groups[i]
        printf format, group, total[group] + 0, untimed[group] + 0,
            format_percentage(within_near[group], total[group]), format_percentage(within_twice[group], total[group]),
            total[group] ? sprintf("%.2fx", worst[group]) : "-", format_percentage(within_printed[group], total[group]),
            format_percentage(ordered[group], pairs[group]), format_percentage(score_errors[group] / 100, scored[group]),
            format_percentage(worst_score_error[group], scored[group] ? 100 : 0)
    }
}
