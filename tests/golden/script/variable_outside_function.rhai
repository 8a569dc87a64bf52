let size = 4;
fn doubled() { 2 * size }
doubled();
