#include "storage/files/readers.h"

const hopyard::FileFormats hopyard_file_formats = {.format_of = hopyard::format_of,
                                                   .open_parquet = hopyard::open_parquet,
                                                   .open_arrow = hopyard::open_arrow,
                                                   .open_npy = hopyard::open_npy,
                                                   .create_parquet = hopyard::create_parquet,
                                                   .open_text = hopyard::open_text,
                                                   .whole_records = hopyard::whole_records,
                                                   .first_record = hopyard::first_record,
                                                   .split_records = hopyard::split_records,
                                                   .split_record = hopyard::split_record};
