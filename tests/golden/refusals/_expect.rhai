/// Prints the message with which `block` is refused. It is an error if it is not.
fn refusal(block) {
    try { block.call() } catch (refusal) { return print(refusal.message); }
    throw "it was not refused";
}
