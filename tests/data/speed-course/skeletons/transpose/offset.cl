kernel void add_offset(global float *row, constant float *offset)
{
    row[get_global_id(0)] += *offset;
}
