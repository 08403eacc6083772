use crate::lang::tests::Fixture;

const BASE: (&str, &str) = ("app/models/application_record.rb", "class ApplicationRecord < ActiveRecord::Base; end");

#[test]
fn associations_and_scopes_lead_to_their_models() {
    let models = r#"
class User < ApplicationRecord
  has_many :stories
  def title; end
end
class Story < ApplicationRecord
  belongs_to :parent, class_name: "Story"
  belongs_to :user
  belongs_to :subject, polymorphic: true
  scope :recent, -> { where(old: false) }
  scope :top, -> { recent.limit(3) } # <recent>
  def title; end
end
user = User.find(1)
user.stories.recent.first.title # <recent> <story>
user.stories.each { |it| it.user.title } # <user>
Story.top.last.parent.title # <story>
Story.new.subject.title # <story?> <user?>
"#;
    let fixture = Fixture::new(&[BASE, ("app/models/all.rb", models)]);
    fixture.check("Story.recent", "recent");
    fixture.check("Story.title", "story");
    fixture.check("User.title", "user");
}

#[test]
fn a_concern_gives_class_methods_and_callbacks_name_methods() {
    let source = r#"
module Garden::Waterable
  extend ActiveSupport::Concern
  included do
    scope :dry, -> { all }
  end
  class_methods do
    def thirsty; end
  end
end
class Bed < ApplicationRecord
  include Garden::Waterable
  before_save :rake # <rake>
  validates :size, if: :rake # <rake>
  after_create -> { rake } # <rake>
  def rake; end
end
class Path
  def rake; end
end
Bed.thirsty # <thirsty>
Bed.dry.first.rake # <dry> <rake>
"#;
    let fixture = Fixture::new(&[BASE, ("app/models/bed.rb", source)]);
    fixture.check("thirsty", "thirsty");
    fixture.check("dry", "dry");
    fixture.check("Bed.rake", "rake");
    fixture.check("Path.rake", "none");
}

#[test]
fn the_words_of_routes_are_no_leads() {
    let routes =
        "Rails.application.routes.draw do\n resources :hide, except: [:hide]\n mount Story => '/' # <story>\nend";
    let fixture = Fixture::new(&[("config/routes.rb", routes), ("story.rb", "class Story\n def hide; end\nend")]);
    fixture.check("hide", "none");
    fixture.check("Story", "story");
}

#[test]
fn jobs_and_mailers_are_called_through_their_class() {
    let source = r#"
class PingJob < ActiveJob::Base
  def perform; end
end
class PongJob < ActiveJob::Base
  def perform; end
end
class Mailer < ActionMailer::Base
  def welcome; end
end
PingJob.perform_later(1) # <ping>
PongJob.set(wait: 1).perform_later # <pong>
Mailer.with(to: 1).welcome # <welcome>
"#;
    let fixture = Fixture::new(&[("a.rb", source)]);
    fixture.check("PingJob.perform", "ping");
    fixture.check("PongJob.perform", "pong");
    fixture.check("welcome", "welcome");
}

#[test]
fn examples_know_their_subject_and_what_factories_make() {
    let factories = r#"
FactoryBot.define do
  factory :story do
    factory :poll
  end
  factory :author, class: "User"
  factory :admin, parent: :author
end
"#;
    let spec = r#"
RSpec.describe Story do
  let(:admin) { create(:admin) }
  let(:either) { create(:admin) }
  context("of a story") { let(:either) { create(:story) } }
  it "has a title" do
    subject.title # <story>
    create(:poll).title # <story>
    admin.title # <user>
    either.title # <user> <story?>
    build(:other).title # <story?> <user?>
  end
end
"#;
    let fixture = Fixture::new(&[
        ("app/models/all.rb", "class Story; def title; end; end\nclass User; def title; end; end"),
        ("spec/factories/all.rb", factories),
        ("spec/story_spec.rb", spec),
    ]);
    fixture.check("Story.title", "story");
    fixture.check("User.title", "user");
}

#[test]
fn what_rails_gives_is_known_in_controllers_and_tests() {
    let fixture = Fixture::new(&[
        ("lib/table.rb", "class Table\n def [](key); end\nend"),
        ("app/a_controller.rb", "class A < ActionController::Base\n def show = params[:id]\nend"),
        ("test/test_helper.rb", "class ActiveSupport::TestCase\n def log_in; end\nend"),
        ("test/a_test.rb", "class ATest < ActionDispatch::IntegrationTest\n test('a') { log_in } # <in>\nend"),
    ]);
    fixture.check("lib/table.rb:2", "none");
    fixture.check("log_in", "in");
}

#[test]
fn a_view_has_helpers_and_the_variables_of_its_controller() {
    let controller = "class Mod::StoriesController\n def show\n  @story = Story.new\n end\nend";
    let fixture = Fixture::new(&[
        ("app/models/story.rb", "class Story\n def title; end\n def badge; end\nend"),
        ("app/controllers/mod/stories_controller.rb", controller),
        ("app/helpers/story_helper.rb", "module StoryHelper\n def badge(size = 1); end\nend"),
        ("app/views/mod/stories/show.html.erb", "<%= badge %> <badge>\n<%= @story.title %> <title>"),
        ("app/views/mod/stories/_row.html.erb", "<%= badge 2 %> <badge>\n<%= badge %> <badge?> <own?>"),
        ("app/views/home/index.html.erb", "<%= @story.title %> <title?>"),
    ]);
    fixture.check("StoryHelper.badge", "badge");
    fixture.check("Story.badge", "own");
    fixture.check("Story.title", "title");
}
