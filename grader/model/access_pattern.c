#include "model/access_pattern.h"

void access_pattern_add(AccessPattern *sum, const AccessPattern *addend, double factor)
{
#define ADD_TOTAL(name) sum->name += factor * addend->name;
    ACCESS_TOTALS(ADD_TOTAL)
}
