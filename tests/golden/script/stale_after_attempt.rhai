let loops = ();
attempt(|| { loops = payload.match_op("linalg.generic").tile([4, 0]).loops; throw "undo it"; });
loops[0].peel();
