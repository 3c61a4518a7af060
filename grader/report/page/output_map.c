#include "report/page/output_map.h"
#include "model/finding.h"
#include "model/value.h"
#include "report/page/html.h"
#include "util/arithmetic.h"

#define MAX_SIDE_PIXELS 320
#define MIN_CELL_PIXELS 5
#define MAX_CELL_PIXELS 28
#define LABEL_HEIGHT_PIXELS 20
#define LABEL_DIGIT_PIXELS 8
#define PHONE_WIDTH_PIXELS 240 // of the cells, beside the labels of the rows

// In the order of the digits in OutputMap.cells.
static const struct {
    const char *style;
    const char *label;
} states[] = {{"correct", "correct"}, {"unwritten", "never written"}, {"wrong", "wrong value"}};

// Cells that were never written are striped, so that colour is not the only difference.
static const char stripe_pattern[] =
    "<pattern id=stripes width=1 height=1 patternUnits=userSpaceOnUse><path fill=#ffd84d "
    "d='M0 0h1v1H0z' /><path stroke=#222 stroke-width=.2 d='M-1 1l2 -2M0 1l1 -1M0 2l2 -2' />"
    "</pattern>";

// One side of the picture.
typedef struct {
    size_t cell_count;
    size_t cell_pixels;
    size_t index_step; // from one cell to the next
} Axis;

// Labels every cell whose number is a multiple of the smallest power of two that leaves
// `label_pixels` for each label, if the axis is `axis_pixels` long.
static void write_labels(GString *page, const Axis *axis, size_t axis_pixels, size_t label_pixels,
                         const char *property, const char *prefix)
{
    size_t step = 1;
    while (step * axis_pixels < label_pixels * axis->cell_count)
        step *= 2;
    for (size_t cell = 0; cell < axis->cell_count; cell += step)
        html(page, "<span style='%s:%.2f%%'>%s%zu</span>", property,
             100 * ((double)cell + 0.5) / (double)axis->cell_count, prefix,
             cell * axis->index_step);
}

// Returns the width of the largest index, in characters.
static size_t count_label_digits(const Axis *axis)
{
    return (size_t)g_snprintf(NULL, 0, "%zu", (axis->cell_count - 1) * axis->index_step);
}

// Adjacent cells of one state share a rectangle.
static void write_cells(GString *page, const OutputMap *map, size_t row_count)
{
    const char *cells = map->cells;
    const size_t width = map->width;
    for (size_t start = 0, end; cells[start]; start = end) {
        for (end = start + 1; cells[end] == cells[start] && end % width != 0;)
            end++;
        const size_t state = (size_t)(cells[start] - '0');
        if (state < G_N_ELEMENTS(states))
            html(page, "<rect class=%s x=%zu y=%zu width=%zu height=1 />", states[state].style,
                 start % width, start / width, end - start);
    }
    html(page, "<path class=grid d='");
    for (size_t column = 1; column < width; column++)
        g_string_append_printf(page, "M%zu 0v%zu", column, row_count);
    for (size_t row = 1; row < row_count; row++)
        g_string_append_printf(page, "M0 %zuh%zu", row, width);
    html(page, "' />");
}

static void write_caption(GString *page, const OutputMap *map, size_t row_count)
{
    html(page, "<figcaption><p>");
    for (size_t i = G_N_ELEMENTS(states); i-- > 0;) {
        if (strchr(map->cells, (int)('0' + i)))
            html(page,
                 "<span class=key><svg aria-hidden=true viewBox='0 0 2 2'><path class=%s-key "
                 "d='M0 0h2v2H0z' /></svg>%s</span> ",
                 states[i].style, states[i].label);
    }
    html(page, "</p>Each cell is ");
    if (map->cell_rows * map->cell_columns == 1)
        html(page, "one element");
    else if (map->is_matrix)
        html(page, "a block of %zu row%s and %zu column%s", map->cell_rows,
             map->cell_rows == 1 ? "" : "s", map->cell_columns, map->cell_columns == 1 ? "" : "s");
    else
        html(page, "%zu consecutive elements", map->cell_columns);
    html(page, " of <code>%s</code>%s. %s</figcaption>", string_or_empty(map->buffer),
         map->cell_rows * map->cell_columns == 1 ? "" : ", and is correct only if all of them are",
         map->is_matrix  ? "Row indices are on the left, and column indices on top."
         : row_count > 1 ? "Its index is the number on the left plus the number on top."
                         : "Indices are on top.");
}

void output_map_write(GString *page, const OutputMap *map)
{
    const size_t cell_count = strlen(string_or_empty(map->cells));
    if (cell_count < 2 || map->width == 0 || map->width > cell_count)
        return;
    const size_t row_count = divide_up(cell_count, map->width);
    const size_t side =
        CLAMP(MAX_SIDE_PIXELS / MAX(map->width, row_count), MIN_CELL_PIXELS, MAX_CELL_PIXELS);
    // The cells of a long, thin output are stretched along its short side.
    const size_t min_side_pixels = map->is_matrix ? 2 * LABEL_HEIGHT_PIXELS : MAX_SIDE_PIXELS;
    const Axis rows = {row_count, MAX(side, MIN(min_side_pixels / row_count, LABEL_HEIGHT_PIXELS)),
                       map->is_matrix ? map->cell_rows : map->width * map->cell_columns};
    const Axis columns = {map->width,
                          MAX(side, MIN(2 * min_side_pixels / map->width, LABEL_HEIGHT_PIXELS)),
                          map->cell_columns};
    const size_t width = columns.cell_count * columns.cell_pixels;
    const size_t height = rows.cell_count * rows.cell_pixels;
    const bool is_folded = !map->is_matrix && row_count > 1;

    html(page,
         "<figure><div class=map style='grid-template-columns:%zuch minmax(0,%zupx)'>"
         "<div class=columns>",
         count_label_digits(&rows) + 1, width);
    write_labels(page, &columns, MIN(width, PHONE_WIDTH_PIXELS),
                 (count_label_digits(&columns) + 1 + is_folded) * LABEL_DIGIT_PIXELS, "left",
                 is_folded ? "+" : "");
    html(page, "</div><div class=rows>");
    if (map->is_matrix || is_folded)
        write_labels(page, &rows, height, LABEL_HEIGHT_PIXELS, "top", "");
    html(page,
         "</div><svg role=img aria-label='Which elements are wrong' width=100%% height=%zu "
         "viewBox='0 0 %zu %zu' preserveAspectRatio=none>",
         height, map->width, row_count);
    if (!strstr(page->str, stripe_pattern))
        g_string_append(page, stripe_pattern);
    write_cells(page, map, row_count);
    html(page, "</svg></div>");
    write_caption(page, map, row_count);
    html(page, "</figure>\n");
}
