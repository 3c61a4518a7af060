#include "serialize/complete_profile.h"
#include "serialize/fields.h"

static const Field usage_fields[] = {
    FIELD(CompleteProfileUsage, counted_steps, "counted_steps"),
    FIELD(CompleteProfileUsage, replayed_steps, "replayed_steps"),
    FIELD(CompleteProfileUsage, is_sampled, "is_sampled"),
    FIELD(CompleteProfileUsage, needs_local_memory, "needs_local_memory"),
    {},
};

json_t *complete_profile_usage_to_json(const CompleteProfileUsage *usage)
{
    return fields_write(json_object(), usage_fields, usage);
}

CompleteProfileUsage complete_profile_usage_from_json(const json_t *json)
{
    CompleteProfileUsage usage = {};
    fields_read(json, usage_fields, &usage);
    return usage;
}
