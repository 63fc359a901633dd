#include "storage/files/readers.h"

const hopyard::FileFormats hopyard_file_formats = {.is_parquet = hopyard::is_parquet,
                                                   .open_parquet = hopyard::open_parquet,
                                                   .write_parquet = hopyard::write_parquet,
                                                   .open_text = hopyard::open_text,
                                                   .whole_records = hopyard::whole_records,
                                                   .first_record = hopyard::first_record,
                                                   .split_records = hopyard::split_records,
                                                   .split_record = hopyard::split_record};
