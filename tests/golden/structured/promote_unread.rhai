// An input that is not read may overlap the output, so a load or a copy of it would be in a race.
payload.match_op("linalg.generic").tile_parallel([4]).op.promote(0);
