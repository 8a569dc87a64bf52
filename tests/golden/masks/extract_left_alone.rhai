// A row that may be on or off stays. No constant covers a scalable dim.
payload.canonicalize();
