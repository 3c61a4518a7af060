#include "support.h"

int main(int argc, char **argv)
{
    read_data(argv);
    if (count > 0) {
        open_device();
        run_kernel("add", count, a, b, c);
    }
    write_result(argv);
}
