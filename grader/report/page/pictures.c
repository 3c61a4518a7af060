#include "report/page/pictures.h"
#include "model/advice.h"
#include "model/result.h"
#include "report/page/html.h"

#include <inttypes.h>
#include <math.h>

// Positions on the speed scale are percentages of its width, so that its text is never scaled.
#define SCALE_START 3.0
#define SCALE_WIDTH 94.0
#define MIN_LABEL_DISTANCE 70.0

static int compare_offsets(const void *left, const void *right)
{
    return (*(const uint32_t *)left > *(const uint32_t *)right) -
           (*(const uint32_t *)left < *(const uint32_t *)right);
}

static void draw_bytes(GString *page, const char *style, uint64_t offset, uint64_t size)
{
    html(page, "<rect class=%s x=%" PRIu64 " width=%" PRIu64 " height=1 />", style, offset, size);
}

void picture_request(GString *page, const MemoryRequest *request)
{
    const size_t count = request->lane_count;
    const unsigned line_bytes = request->line_bytes;
    const unsigned sector_bytes = request->sector_bytes;
    if (count == 0 || line_bytes == 0 || sector_bytes == 0)
        return;
    g_autofree uint32_t *offsets = g_memdup2(request->offsets, count * sizeof *offsets);
    qsort(offsets, count, sizeof *offsets, compare_offsets);
    size_t sector_count = 0;
    html(page, "<figure><div class=request role=img aria-label='The bytes that one warp uses'>");
    for (size_t i = 0; i < count; i++) {
        const uint32_t offset = offsets[i] % line_bytes;
        if (i == 0 || offsets[i] / line_bytes != offsets[i - 1] / line_bytes) {
            g_string_append(page, i ? "</svg>" : "");
            html(page, "<svg viewBox='0 0 %u 1' preserveAspectRatio=none>", line_bytes);
        }
        if (i == 0 || offsets[i] / sector_bytes != offsets[i - 1] / sector_bytes) {
            draw_bytes(page, "fetched", offset - offset % sector_bytes, sector_bytes);
            sector_count++;
        }
        draw_bytes(page, "used", offset, request->width);
    }
    html(page,
         "</svg></div><figcaption><p><span class=key><i class=used></i>used</span> <span "
         "class=key><i class=fetched></i>transferred but not used</span></p>Each bar is %u bytes "
         "of global memory. For one warp, this line transfers %zu sector%s.</figcaption>"
         "</figure>\n",
         line_bytes, sector_count, sector_count == 1 ? "" : "s");
}

// The scale is logarithmic, like the marks.
static double get_scale_position(double ratio, double min, double max)
{
    return SCALE_START + SCALE_WIDTH * log(ratio / min) / log(max / min);
}

static void draw_label(GString *page, double position, unsigned y, const char *name, double ratio)
{
    const char *anchor = position < 25 ? "start" : position > 75 ? "end" : "middle";
    html(page, "<text x=%.1f%% y=%u text-anchor=%s>%s %.2f&times;</text>", position, y, anchor,
         name, ratio);
}

void picture_speed(GString *page, const SpeedScore *speed)
{
    if (speed->ratio <= 0 || speed->baseline_ratio <= 1 || speed->full_marks_at <= 0 ||
        speed->max_score <= 0)
        return;
    const double min = fmin(speed->ratio, 1);
    const double max = fmax(fmax(speed->ratio, speed->baseline_ratio), speed->full_marks_at);
    const double position = get_scale_position(speed->ratio, min, max);
    const double solution = get_scale_position(1, min, max);
    const double baseline = get_scale_position(speed->baseline_ratio, min, max);
    const double full_marks = get_scale_position(speed->full_marks_at, min, max);
    const unsigned baseline_y = baseline - solution < MIN_LABEL_DISTANCE ? 82 : 64;
    html(page,
         "<figure class=scale><svg role=img aria-label='Your time between the solution and the "
         "baseline' width=100%% height=%u><rect class=idle x=%g%% y=29 width=%g%% height=12 />"
         "<rect class=some-marks x=%g%% y=29 width=%.1f%% height=12 />"
         "<rect class=full-marks x=%g%% y=29 width=%.1f%% height=12 />"
         "<line x1=%.1f%% x2=%.1f%% y1=29 y2=50 /><line x1=%.1f%% x2=%.1f%% y1=29 y2=50 />"
         "<circle class=used cx=%.1f%% cy=35 r=9 />",
         baseline_y + 6, SCALE_START, SCALE_WIDTH, SCALE_START, baseline - SCALE_START, SCALE_START,
         full_marks - SCALE_START, solution, solution, baseline, baseline, position);
    draw_label(page, position, 17, "yours", speed->ratio);
    draw_label(page, solution, 64, "solution", 1);
    draw_label(page, baseline, baseline_y, "baseline", speed->baseline_ratio);
    html(page, "</svg><figcaption><span class=key><i class=full-marks></i>full "
               "marks</span> <span class=key><i class=some-marks></i>some marks</span></figcaption>"
               "</figure>\n");
}
