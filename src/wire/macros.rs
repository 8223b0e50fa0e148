/// Declares types that the daemon writes, and that our own client reads.
macro_rules! outgoing {
    ($($type:item)+) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
        $type
    )+};
}
pub(super) use outgoing;
