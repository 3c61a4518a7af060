// Moves the bodies of a data file, whose rows are x, y and a speed.
#include "body.h"

#include <clgrade/harness.h>

void clg_harness(ClgCase *test)
{
    size_t number_count;
    const double *numbers = clg_read_numbers(test, clg_param_text(test, "file"), &number_count);
    const size_t count = number_count / 3 * (size_t)clg_param_or(test, "copies", 1);
    const Settings settings = {(int)count, (float)clg_param_float(test, "step")};
    const ClgType body_type = CLG_STRUCT(
        test, Body, CLG_FIELD(Body, is_fixed, CLG_CHAR), CLG_FIELD(Body, position, CLG_FLOAT),
        CLG_FIELD(Body, id, CLG_SHORT), CLG_FIELD(Body, speed, CLG_FLOAT));
    const ClgType settings_type = CLG_STRUCT(test, Settings, CLG_FIELD(Settings, count, CLG_INT),
                                             CLG_FIELD(Settings, step, CLG_FLOAT));
    Body *in = clg_input(test, "in", body_type, count);
    Body *out = clg_output(test, "out", body_type, count);
    for (size_t i = 0; i < count; i++) {
        const double *row = numbers + 3 * i % number_count;
        out[i] = in[i] = (Body){1, {(float)row[0], (float)row[1]}, (short)i, (float)row[2]};
        out[i].position[0] += in[i].speed * settings.step * DRAG;
    }
    clg_launch(test,
               &(ClgLaunch){"move", .size = {count},
                            .args = {CLG_BUFFER("in"), CLG_BUFFER("out"),
                                     CLG_STRUCT_VALUE("settings", settings_type, &settings)}});
}
