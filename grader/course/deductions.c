#include "course/deductions.h"
#include "model/finding.h"
#include "util/yaml.h"

// After one of these, a run can continue to an output that can be checked.
static const FindingKind deductible_kinds[] = {
    FINDING_BARRIER_DIVERGENCE, FINDING_DATA_RACE,     FINDING_OUT_OF_BOUNDS, FINDING_UNINITIALIZED,
    FINDING_DIVISION_BY_ZERO,   FINDING_CHANGED_INPUT, FINDING_API_ERROR,     FINDING_LEAK};

// Reads a number such as 0.25 or 25%.
static double read_fraction(YamlReader *reader, YamlNode node)
{
    const char *text = yaml_get_string(reader, node, "");
    char *end;
    double fraction = g_ascii_strtod(text, &end);
    const char *unit = end + strspn(end, " ");
    if (g_str_equal(unit, "%"))
        fraction /= 100;
    if (end == text || (*unit && !g_str_equal(unit, "%")) || !(fraction >= 0 && fraction <= 1))
        yaml_reader_set_error(reader, node,
                              "'%.40s' is not a fraction from 0 to 1, such as 0.25 or 25%%", text);
    return fraction;
}

Deductions deductions_read(YamlReader *reader, YamlNode mapping)
{
    const char *names[G_N_ELEMENTS(deductible_kinds) + 1] = {};
    for (size_t i = 0; i < G_N_ELEMENTS(deductible_kinds); i++)
        names[i] = finding_kind_get_name(deductible_kinds[i]);
    yaml_check_keys(reader, mapping, names);
    Deductions deductions = {};
    for (size_t i = 0; names[i]; i++) {
        YamlNode node = yaml_get_value(reader, mapping, names[i]);
        if (!node)
            continue;
        deductions.kinds |= (FindingKindSet)1 << deductible_kinds[i];
        deductions.fractions[deductible_kinds[i]] = read_fraction(reader, node);
    }
    return deductions;
}
