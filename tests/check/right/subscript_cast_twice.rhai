payload.widen_subscripts();
