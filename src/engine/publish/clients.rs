//! The connected clients and their subscriptions.

use std::collections::{BTreeMap, BTreeSet};

use crate::wire::{ClientId, Id, ModuleName, Subscribe, Topic};

#[derive(Default)]
pub struct Clients {
    read_only: BTreeSet<ClientId>,
    subscriptions: BTreeMap<ClientId, Subscription>,
}

pub struct Subscription {
    bomb: Option<Id>,
    module: Option<Id>,
    topics: Vec<Topic>,
}

impl Subscription {
    pub fn new(request: Subscribe) -> Self {
        let wanted = request.topics.as_deref().unwrap_or(Topic::ALL);
        // Going through `Topic::ALL` drops duplicates, so the list stays short.
        let topics = Topic::ALL.iter().copied().filter(|topic| wanted.contains(topic)).collect();
        Self { bomb: request.bomb, module: request.module, topics }
    }

    pub fn covers(&self, name: &ModuleName) -> bool {
        name.matches(self.bomb.as_ref(), self.module.as_ref())
    }

    pub fn has(&self, topic: Topic) -> bool {
        self.topics.contains(&topic)
    }

    /// The topic under which this client gets schedules, if any. `Working` includes `Schedule`.
    pub fn schedule_topic(&self) -> Option<Topic> {
        [Topic::Working, Topic::Schedule].into_iter().find(|&topic| self.has(topic))
    }
}

impl Clients {
    pub fn add(&mut self, client: ClientId, read_only: bool) {
        self.remove(client);
        if read_only {
            self.read_only.insert(client);
        }
    }

    pub fn remove(&mut self, client: ClientId) {
        self.unsubscribe(client);
        self.read_only.remove(&client);
    }

    pub fn is_read_only(&self, client: ClientId) -> bool {
        self.read_only.contains(&client)
    }

    pub fn subscribe(&mut self, client: ClientId, subscription: Subscription) {
        self.subscriptions.insert(client, subscription);
    }

    pub fn unsubscribe(&mut self, client: ClientId) {
        self.subscriptions.remove(&client);
    }

    /// The clients whose subscriptions pass a test.
    pub fn audience(&self, wants: impl Fn(&Subscription) -> bool) -> Vec<ClientId> {
        self.subscriptions
            .iter()
            .filter(|(_, subscription)| wants(subscription))
            .map(|(&client, _)| client)
            .collect()
    }
}
