#include "support.h"

int main(int argc, char **argv)
{
    read_data(argv);
    write_result(argv);
}
